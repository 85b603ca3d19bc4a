package dev.dbops.temporal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.temporal.workflow.WorkflowLocal;

/** A workflow's input that could not be parsed, with as much of it as is valid JSON. */
public record UnreadableRequest(String problem, JsonNode json) {
    static final WorkflowLocal<UnreadableRequest> CURRENT = WorkflowLocal.withCachedInitial(
            () -> new UnreadableRequest("the workflow was started without a request", MissingNode.getInstance()));

    /** Marks a request whose workflow reports a parse error itself. The workflow is given null, and calls {@link #ofThisRun}. */
    public interface ReportedByWorkflow {}

    public static UnreadableRequest ofThisRun() {
        return CURRENT.get();
    }
}
