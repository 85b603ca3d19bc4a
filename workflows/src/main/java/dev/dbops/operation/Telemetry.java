package dev.dbops.operation;

import com.uber.m3.tally.Scope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;

/** Writes an operation's log lines and metrics. Temporal does not store them in the workflow history or repeat them on replay. */
public final class Telemetry {
    private Telemetry() {}

    public static void queued(Duration wait) {
        record(Workflow.getMetricsScope(), "dbops_queue_wait", wait);
    }

    public static void approvalRequested() {
        Workflow.getMetricsScope().counter("dbops_approval_requests").inc(1);
    }

    public static void approvalEnded(String outcome, String by) {
        Workflow.getMetricsScope()
                .tagged(Map.of("outcome", outcome, "by", by))
                .counter("dbops_approvals")
                .inc(1);
    }

    public static void log(OperationRequest request, Phase phase, String message) {
        Logger log =
                Workflow.getLogger("dev.dbops.operation.Operation"); // keep this logger name: users filter logs by it
        String line = message.replaceAll("\\p{Cntrl}+", " ");
        log.info("{} {} {}: {}", request.type().workflowType(), request.target().ref(), phase, line);
    }

    public static void ended(OperationStatus status) {
        if (status.dryRun()) {
            return;
        }
        Scope scope = Workflow.getMetricsScope()
                .tagged(Map.of(
                        "outcome", status.refused() ? "Refused" : status.phase().toString()));
        scope.counter("dbops_operations").inc(1);
        if (status.startedAt() != null && status.finishedAt() != null) {
            record(scope, "dbops_operation_duration", Duration.between(status.startedAt(), status.finishedAt()));
        }
    }

    private static void record(Scope scope, String timer, Duration time) {
        scope.timer(timer).record(com.uber.m3.util.Duration.ofNanos(time.toNanos()));
    }
}
