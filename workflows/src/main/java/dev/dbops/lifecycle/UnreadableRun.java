package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Origin;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.StatusPage;
import dev.dbops.temporal.UnreadableRequest;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInfo;
import java.time.Instant;

/** Publishes a Failed status for a workflow whose JSON request cannot be parsed, using whichever fields of the request are readable. */
final class UnreadableRun {
    private UnreadableRun() {}

    static OperationStatus publish() {
        UnreadableRequest request = UnreadableRequest.ofThisRun();
        JsonNode json = request.json();
        WorkflowInfo run = Workflow.getInfo();
        OperationStatus status = OperationStatus.submitted(
                        run.getWorkflowId(),
                        OperationType.ofWorkflowType(run.getWorkflowType()).orElseThrow(),
                        text(json.at("/target/namespace"), "default"),
                        text(json.at("/target/cluster"), ""),
                        json.at("/options/dryRun").asBoolean(),
                        Instant.ofEpochMilli(run.getRunStartedTimestampMillis()),
                        Origin.ofThisRun().requestedBy(),
                        json.at("/options/reason").isTextual() ? text(json.at("/options/reason"), "") : null)
                .failed(request.problem(), true, Progress.now());
        Workflow.setCurrentDetails(StatusPage.render(status));
        if (REFUSES_HARM.applies()) {
            Workflow.upsertMemo(StatusMemo.entries(status));
            Progress.setSearchAttributes(() -> status);
        }
        return status;
    }

    /** Returns the JSON string, or else the fallback. Long strings are truncated, because Temporal limits the size of a search attribute. */
    private static String text(JsonNode value, String fallback) {
        return value.isTextual() ? Ascii.truncate(value.asText(), 250, "...") : fallback;
    }
}
