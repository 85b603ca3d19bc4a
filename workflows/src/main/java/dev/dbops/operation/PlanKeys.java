package dev.dbops.operation;

import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The keys that identify a plan. A dry run publishes them in its memo, and the command line sends them back in the memo of the
 * confirmed run. They are not in the request, so that confirming does not make it a different request.
 */
public record PlanKeys(List<String> steps, List<String> notes) {
    /** In the memo of a dry run, and of a run that was refused because its plan was not the confirmed one. */
    public static final String SHOWN = "plan";

    public static final String CONFIRMED = "confirmed-plan";

    /** For workflow code. Anyone can write a memo, so an unreadable one matches no plan. */
    public static Optional<PlanKeys> confirmedForThisRun() {
        try {
            return Optional.ofNullable(Workflow.getMemo(CONFIRMED, Object.class))
                    .map(written -> Payloads.json().convertValue(written, PlanKeys.class));
        } catch (IllegalArgumentException unreadable) {
            return Optional.of(new PlanKeys(List.of(), List.of()));
        }
    }

    public static Optional<PlanKeys> shownIn(Map<String, Payload> memo) {
        return Payloads.fromMemo(memo, SHOWN, PlanKeys.class);
    }
}
