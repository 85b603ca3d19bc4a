package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInfo;
import org.jspecify.annotations.Nullable;

/**
 * What a run finds as it begins. It is recorded, since a later release may check more, and a reset gives the run another id.
 *
 * @param objection why the request is refused, if it is
 * @param reset whether the run is a person's reset to the start, which is not late however old the request is
 */
record RequestCheck(@Nullable String objection, boolean reset) {
    static RequestCheck of(OperationRequest request) {
        if (!SAFE_BY_DEFAULT.applies()) {
            return new RequestCheck(null, false);
        }

        WorkflowInfo info = Workflow.getInfo();
        return Workflow.sideEffect(
                RequestCheck.class,
                () -> new RequestCheck(
                        objectionTo(request), !info.getRunId().equals(info.getOriginalExecutionRunId())));
    }

    private static @Nullable String objectionTo(OperationRequest request) {
        try {

            request.validate();
            return null;
        } catch (Refusal refusal) {
            return refusal.getMessage();
        }
    }
}
