package dev.dbops.temporal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.temporal.workflow.WorkflowLocal;

/** A workflow input that could not be parsed as a request: the error message, and the raw JSON if the input was valid JSON. */
public record UnreadableRequest(String problem, JsonNode json) {
    static final WorkflowLocal<UnreadableRequest> CURRENT = WorkflowLocal.withCachedInitial(
            () -> new UnreadableRequest("the workflow was started without a request", MissingNode.getInstance()));

    /** Marks a request type whose workflow reports parse errors itself: it receives a null request, and gets the error from {@link #ofThisRun}. */
    public interface ReportedByWorkflow {}

    public static UnreadableRequest ofThisRun() {
        return CURRENT.get();
    }
}
