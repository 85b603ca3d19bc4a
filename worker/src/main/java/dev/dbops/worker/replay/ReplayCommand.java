package dev.dbops.worker.replay;

import dev.dbops.cluster.Names;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.temporal.Connection;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionMetadata;
import io.temporal.serviceclient.RpcRetryOptions;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Implements {@code dbops replay}, which checks before an upgrade that this build can replay existing Temporal workflows. */
@Command(
        name = "replay",
        description = "Replays open and recent runs against this build, to check it before an upgrade.",
        footer = {"", "Examples:", "  dbops replay", "  dbops replay --task-queue production --since 30d"})
public final class ReplayCommand implements Callable<Integer> {
    private static final Duration RPC_LIMIT = Duration.ofSeconds(6);

    private enum Output {
        TEXT,
        JSON
    }

    /** The output of {@code dbops replay -o json}. */
    record Report(int replayed, List<Mismatch> incompatible) {}

    /** A Temporal workflow whose history this build of dbops cannot replay. */
    record Mismatch(String id, String runId, String type, boolean open, String message) {}

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--task-queue",
            paramLabel = "NAME",
            defaultValue = "${env:DBOPS_TASK_QUEUE}",
            description = "Only this worker's runs (default: DBOPS_TASK_QUEUE, else all in the Temporal namespace).")
    private @Nullable String taskQueue;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Besides the open runs, those that ended within this time (default: 7d).")
    private String since = "7d";

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most ended runs to replay, the newest first (default: 500).")
    private int limit = 500;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORM",
            description = "text (default) or json.")
    private Output output = Output.TEXT;

    @Override
    public Integer call() {
        String ours = ours();
        Instant earliest = Instant.now().minus(Durations.parse(since));
        WorkflowClient temporal = Connection.open(options -> options.setRpcTimeout(RPC_LIMIT)
                .setSystemInfoTimeout(RPC_LIMIT)
                .setRpcRetryOptions(RpcRetryOptions.newBuilder()
                        .setExpiration(Duration.ofSeconds(2))
                        .validateBuildWithDefaults()));
        try {
            Stream<WorkflowExecutionMetadata> open = temporal.listExecutions(ours + " AND ExecutionStatus = 'Running'");
            Stream<WorkflowExecutionMetadata> ended = temporal.listExecutions(
                            ours + " AND CloseTime > '" + earliest + "'")
                    .limit(Math.max(0, limit));
            Report report = replay(temporal, Stream.concat(open, ended).toList());
            print(report, temporal.getOptions().getNamespace());
            return report.incompatible().isEmpty() ? 0 : 1;
        } catch (StatusRuntimeException unreachable) {
            String message = "cannot read the runs from Temporal at " + Connection.address(temporal) + " ("
                    + unreachable.getMessage() + "); see 'dbops doctor'";
            if (output == Output.JSON) {
                out().println(Payloads.json().createObjectNode().put("error", message));
            }
            spec.commandLine().getErr().println("dbops: " + message);
            return 4;
        }
    }

    /** Returns the Temporal query for the workflows to replay. With --task-queue it matches all types, so that a removed workflow type is reported. */
    private String ours() {
        return taskQueue == null
                ? "WorkflowType IN " + quoted(Replayer.workflowTypes())
                : "TaskQueue IN "
                        + quoted(List.of(Names.require("task queue", taskQueue), CenterRef.taskQueue(taskQueue)));
    }

    private static String quoted(List<String> names) {
        return "('" + String.join("', '", names) + "')";
    }

    private static Report replay(WorkflowClient temporal, List<WorkflowExecutionMetadata> runs) {
        Replayer replayer = new Replayer(temporal, Replayer.WORKFLOWS);
        List<Mismatch> mismatches = new ArrayList<>();
        int replayed = 0;
        for (WorkflowExecutionMetadata run : runs) {
            String id = run.getExecution().getWorkflowId();
            String runId = run.getExecution().getRunId();
            try {
                Optional<String> mismatch = replayer.firstMismatch(temporal.fetchHistory(id, runId));
                boolean open = run.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING;
                if (mismatch.isPresent()) {
                    mismatches.add(new Mismatch(id, runId, run.getWorkflowType(), open, mismatch.get()));
                }
                replayed++;
            } catch (StatusRuntimeException failure) {
                // Ignore NOT_FOUND: Temporal's retention may have deleted the workflow since we listed it.
                if (failure.getStatus().getCode() != Status.Code.NOT_FOUND) {
                    throw failure;
                }
            }
        }
        return new Report(replayed, mismatches);
    }

    private void print(Report report, String namespace) {
        if (output == Output.JSON) {
            out().println(Payloads.json().valueToTree(report).toPrettyString());
            return;
        }
        for (Mismatch run : report.incompatible()) {
            String line = run.id() + " (" + run.type() + (run.open() ? ", open): " : ", ended): ") + run.message();
            out().println(line.replaceAll("\\p{Cntrl}", " "));
        }
        String where =
                "in the Temporal namespace " + namespace + (taskQueue == null ? "" : ", task queue " + taskQueue);
        int compatible = report.replayed() - report.incompatible().size();
        String summary = compatible + " of " + report.replayed() + " runs " + where + " replay with this build.";
        out().println(report.replayed() == 0 ? "There is no run to replay " + where + "." : summary);
        if (report.incompatible().stream().anyMatch(Mismatch::open)) {
            out().println("Before you upgrade, wait for the runs marked 'open' above to end, or cancel them.");
        }
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
