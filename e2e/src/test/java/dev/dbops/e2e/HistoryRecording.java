package dev.dbops.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.temporal.Connection;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionMetadata;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/**
 * e2e/run record: saves the longest run of each workflow type and outcome in the lab's Temporal. It never replaces a
 * file, since a released history must replay for ever.
 */
class HistoryRecording {
    private static final Path FOLDER = Shell.ROOT.resolve("workflows/src/test/resources/histories");
    private static final int MOST_EVENTS = 1500;

    @Test
    void record() throws IOException {
        WorkflowClient temporal = Connection.local("127.0.0.1:7233");
        Map<String, WorkflowExecutionMetadata> longest = new TreeMap<>();
        temporal.listExecutions(System.getenv().getOrDefault("RECORD_QUERY", "TaskQueue STARTS_WITH 'e2e-'"))
                .filter(run ->
                        run.getWorkflowExecutionInfo().getHistoryLength() <= MOST_EVENTS && run.getCloseTime() != null)
                .forEach(run ->
                        longest.merge(name(run), run, (left, right) -> length(left) >= length(right) ? left : right));
        assertThat(longest).isNotEmpty();
        Files.createDirectories(FOLDER);
        for (Map.Entry<String, WorkflowExecutionMetadata> entry : longest.entrySet()) {
            Path file = FOLDER.resolve(entry.getKey() + ".json.gz");
            if (!Files.exists(file)) {
                var execution = entry.getValue().getExecution();
                try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
                    out.write(temporal.fetchHistory(execution.getWorkflowId(), execution.getRunId())
                            .toJson(false)
                            .getBytes(UTF_8));
                }
            }
        }
    }

    private static long length(WorkflowExecutionMetadata run) {
        return run.getWorkflowExecutionInfo().getHistoryLength();
    }

    private static String name(WorkflowExecutionMetadata run) {
        String outcome =
                run.getStatus().name().replace("WORKFLOW_EXECUTION_STATUS_", "").toLowerCase(Locale.ROOT);
        return System.getProperty("e2e.version") + "-" + run.getWorkflowType() + "-" + outcome;
    }
}
