package dev.dbops.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.drain.DrainWorkflowImpl;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.Options;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Target;
import dev.dbops.stop.StopRequest;
import dev.dbops.temporal.Payloads;
import io.temporal.activity.Activity;
import io.temporal.activity.DynamicActivity;
import io.temporal.api.sdk.v1.WorkflowMetadata;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.ApplicationFailure;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the web UI shows for a fleet run and for a drain. */
class FleetPageTest {
    private static final Origin ANA = new Origin("ana", null, null, null);
    private static final Options OPTIONS = Options.DEFAULT.withReason("patch *now*");
    private static final String WHO_AND_WHY = "\n\nRequested by ana (unverified); reason: patch \\*now\\*";
    private static final FleetRequest FLEET = new FleetRequest(
            new Selection(null, "tier=dev"),
            new StopRequest(Target.of("each", "each"), OPTIONS),
            FleetPolicy.ONE_BY_ONE);

    @Test
    void aFleetRunSaysWhoAskedAndWhy() {
        Targets targets = new Targets("test", List.of(new ClusterRef("default", "page")));
        Checkpoint from = new Checkpoint(targets, FleetProgress.NOT_BEGUN, ANA, Instant.EPOCH);

        assertThat(finalPage(FleetWorkflow.TYPE, FLEET, from))
                .startsWith("**Succeed** 1/1")
                .endsWith(WHO_AND_WHY);
    }

    @Test
    void aRefusedFleetRunSaysWhoAskedAndWhy() {
        assertThat(finalPage(FleetWorkflow.TYPE, FLEET)).isEqualTo("**Failed** 0/0: not found" + WHO_AND_WHY);
    }

    @Test
    void aDrainSaysWhoAskedAndWhy() {
        assertThat(finalPage(DrainWorkflow.TYPE, new DrainRequest("node-1", OPTIONS, null)))
                .isEqualTo("**Failed** 0/0: not found" + WHO_AND_WHY);
    }

    public static class StandInImpl implements LargeFleetTest.StandIn {
        @Override
        public void run(StopRequest request) {}
    }

    /** Every activity refuses, once the requester has been checked. */
    private static String finalPage(String type, Object... input) {
        try (TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build())
                .build())) {
            Worker worker = temporal.newWorker("test");
            worker.registerWorkflowImplementationTypes(
                    FleetWorkflowImpl.class, DrainWorkflowImpl.class, StandInImpl.class);
            worker.registerActivitiesImplementations((DynamicActivity) arguments -> {
                if (Activity.getExecutionContext().getInfo().getActivityType().equals("VerifyRequester")) {
                    return false;
                }
                throw ApplicationFailure.newNonRetryableFailure("not found", Refusal.TYPE);
            });
            temporal.start();
            WorkflowOptions options = WorkflowOptions.newBuilder()
                    .setTaskQueue("test")
                    .setMemo(ANA.memo())
                    .build();
            WorkflowStub run = temporal.getWorkflowClient().newUntypedWorkflowStub(type, options);
            run.start(input);
            Throwable unused = catchThrowable(() -> run.getResult(Object.class));
            return run.query("__temporal_workflow_metadata", WorkflowMetadata.class)
                    .getCurrentDetails();
        }
    }
}
