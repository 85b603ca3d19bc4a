package dev.dbops.worker.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.google.common.reflect.ClassPath;
import dev.dbops.temporal.Payloads;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.workflow.WorkflowInterface;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs that earlier builds began must be able to go on under this one. See docs/upgrades.md. */
class CommittedHistoriesTest {
    private static final Path HISTORIES = Path.of("../workflows/src/test/resources/histories");
    private static final TestWorkflowEnvironment TEMPORAL =
            TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                    .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                            .setDataConverter(Payloads.converter())
                            .build())
                    .build());

    private static final Set<String> UNREAD_FIELDS = new ConcurrentSkipListSet<>();

    @BeforeAll
    static void noteUnreadFields() {
        Payloads.json().addHandler(new DeserializationProblemHandler() {
            @Override
            public boolean handleUnknownProperty(
                    DeserializationContext context,
                    JsonParser parser,
                    JsonDeserializer<?> type,
                    Object owner,
                    String field) {
                UNREAD_FIELDS.add(field);
                return false;
            }
        });
    }

    /** A stored field that is renamed with no alias reads as absent, which a replay need not notice. */
    @AfterAll
    static void everyStoredFieldIsReadOrMigrated() {
        TEMPORAL.close();
        Payloads.json().clearProblemHandlers();
        assertThat(UNREAD_FIELDS)
                .isSubsetOf(
                        "lagBytes",
                        "operatorTraits",
                        "volatileData",
                        "handoverObstacle",
                        "restartObstacle",
                        "upgradeCaveat",
                        "safeByDefault");
    }

    @TestFactory
    Stream<DynamicTest> eachHistoryReplays() throws IOException {
        Replayer replayer = new Replayer(TEMPORAL.getWorkflowClient(), Replayer.WORKFLOWS);
        return files().stream()
                .map(file -> dynamicTest(
                        file.getFileName().toString(),
                        () -> assertThat(replayer.firstMismatch(read(file)))
                                .as(file.toString())
                                .isEmpty()));
    }

    /** A run that no worker ever picked up replays against any code, so it does not count. */
    @Test
    void everyWorkflowTypeHasAHistory() throws IOException {
        assertThat(files().stream()
                        .map(CommittedHistoriesTest::read)
                        .filter(history -> history.getEvents().stream()
                                .anyMatch(HistoryEvent::hasWorkflowTaskCompletedEventAttributes))
                        .map(history -> start(history).getWorkflowType().getName()))
                .containsAll(Replayer.workflowTypes());
    }

    @Test
    void everyWorkflowClassIsReplayed() throws IOException {
        List<Class<?>> implementations =
                ClassPath.from(getClass().getClassLoader()).getTopLevelClassesRecursive("dev.dbops").stream()
                        .<Class<?>>map(ClassPath.ClassInfo::load)
                        .filter(type ->
                                !type.getProtectionDomain().equals(getClass().getProtectionDomain()))
                        .filter(type -> !Modifier.isAbstract(type.getModifiers()))
                        .filter(type -> Arrays.stream(type.getInterfaces())
                                .anyMatch(each -> each.isAnnotationPresent(WorkflowInterface.class)))
                        .toList();

        assertThat(Replayer.WORKFLOWS).containsExactlyInAnyOrderElementsOf(implementations);
    }

    private static List<Path> files() throws IOException {

        try (Stream<Path> files = Files.walk(HISTORIES)) {
            return files.filter(file -> file.toString().matches(".*\\.json(\\.gz)?"))
                    .sorted()
                    .toList();
        }
    }

    private static WorkflowExecutionHistory read(Path file) {
        try (InputStream raw = Files.newInputStream(file);
                InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
            WorkflowExecutionHistory history = WorkflowExecutionHistory.fromJson(new String(in.readAllBytes(), UTF_8));
            // Workflow code derives names from its id, so the replay needs the real one.
            return new WorkflowExecutionHistory(
                    history.getHistory(), start(history).getWorkflowId());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static WorkflowExecutionStartedEventAttributes start(WorkflowExecutionHistory history) {
        return history.getEvents().get(0).getWorkflowExecutionStartedEventAttributes();
    }
}
