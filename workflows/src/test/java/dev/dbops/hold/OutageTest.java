package dev.dbops.hold;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Target;
import dev.dbops.stop.StopRequest;
import dev.dbops.stop.StopWorkflowImpl;
import dev.dbops.temporal.Payloads;
import io.temporal.activity.DynamicActivity;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class OutageTest {
    @Test
    void aScheduledRunThatFoundNoWorkerInTimeIsNotCarriedOutLate() throws InterruptedException {
        assertRefused(
                "nightly", Holds.NONE.withMaxDelay(Duration.ofSeconds(1)), 1100, "the schedule nightly was missed");
    }

    @Test
    void aRequestThatArrivesLongAfterItsStartTimeIsRefused() throws InterruptedException {
        assertRefused(
                null,
                Holds.NONE.withAt(Instant.now().minus(Duration.ofMinutes(11))),
                0,
                "passed more than --max-delay (10m) ago");
    }

    /** In real time: the test server skips none while a workflow waits for a worker. */
    private static void assertRefused(@Nullable String schedule, Holds holds, long outageMillis, String reason)
            throws InterruptedException {
        try (TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build())
                .build())) {
            WorkflowStub stop = temporal.getWorkflowClient()
                    .newUntypedWorkflowStub(
                            "Stop",
                            WorkflowOptions.newBuilder()
                                    .setTaskQueue("test")
                                    .setMemo(new Origin("ana", schedule, null, null).memo())
                                    .build());
            stop.start(new StopRequest(Target.of("default", "db"), Options.DEFAULT.withHolds(holds)));
            TimeUnit.MILLISECONDS.sleep(outageMillis);

            Worker worker = temporal.newWorker("test");
            worker.registerWorkflowImplementationTypes(StopWorkflowImpl.class);
            worker.registerActivitiesImplementations((DynamicActivity) arguments -> false);
            temporal.start();

            assertThatThrownBy(() -> stop.getResult(OperationStatus.class))
                    .rootCause()
                    .hasMessageContaining(reason);
        }
    }
}
