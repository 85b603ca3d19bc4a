package dev.dbops.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.ReconfigureRequest;
import dev.dbops.stop.StopRequest;
import dev.dbops.temporal.Payloads;
import io.temporal.activity.Activity;
import io.temporal.activity.DynamicActivity;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.ApplicationFailure;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The real rollout, over a stand-in for the operation. */
class LargeFleetTest {
    private static final Queue<ClusterRef> STOPPED = new ConcurrentLinkedQueue<>();

    @WorkflowInterface
    public interface StandIn {
        @WorkflowMethod(name = "Stop")
        void run(StopRequest request);
    }

    public static class StandInImpl implements StandIn {
        @Override
        public void run(StopRequest request) {
            STOPPED.add(request.target().ref());
            if (request.target().cluster().equals("db-7")) {
                throw ApplicationFailure.newNonRetryableFailure("broken", "Failed");
            }
        }
    }

    @WorkflowInterface
    public interface SlowStandIn {
        @WorkflowMethod(name = "Reconfigure")
        void run(ReconfigureRequest request);
    }

    public static class SlowStandInImpl implements SlowStandIn {
        @Override
        public void run(ReconfigureRequest request) {
            Workflow.sleep(Duration.ofHours(1));
        }
    }

    @Test
    void aThousandClustersAreEachDoneOnceInRunsOfModestSize() {
        List<ClusterRef> clusters = IntStream.range(0, 1000)
                .mapToObj(index -> new ClusterRef("default", "db-" + index))
                .toList();
        try (TestWorkflowEnvironment temporal = environment()) {
            Worker worker = temporal.newWorker("test");
            worker.registerWorkflowImplementationTypes(FleetWorkflowImpl.class, StandInImpl.class);
            worker.registerActivitiesImplementations(selecting(clusters));
            temporal.start();
            WorkflowStub fleet = fleet(temporal);

            String firstRun = fleet.start(new FleetRequest(
                            new Selection(null, "tier=dev"),
                            new StopRequest(Target.of("each", "each"), Options.DEFAULT),
                            new FleetPolicy(0, 50, 1, null)))
                    .getRunId();

            assertThatThrownBy(() -> fleet.getResult(FleetProgress.class))
                    .rootCause()
                    .hasMessageContaining("999 succeeded, 1 failed, 0 untouched");
            assertThat(STOPPED).hasSize(1000).containsAll(clusters);
            assertThat(runs(temporal, firstRun)).hasSizeGreaterThan(2).allSatisfy(run -> {
                assertThat(run.getEventsCount()).isLessThan(4096);
                assertThat(run.getSerializedSize()).isLessThan(4 << 20);
            });
        }
    }

    private static List<History> runs(TestWorkflowEnvironment temporal, String first) {
        List<History> runs = new ArrayList<>();
        for (String run = first; !run.isEmpty(); ) {
            History history =
                    temporal.getWorkflowClient().fetchHistory("fleet", run).getHistory();
            HistoryEvent last = history.getEvents(history.getEventsCount() - 1);
            runs.add(history);
            run = last.getWorkflowExecutionContinuedAsNewEventAttributes().getNewExecutionRunId();
        }
        return runs;
    }

    @Test
    void aLargeRequestIsStartedAFewToATaskAndStillFillsItsPlaces() {
        List<ClusterRef> clusters = IntStream.range(0, 25)
                .mapToObj(index -> new ClusterRef("default", "db-" + index))
                .toList();
        try (TestWorkflowEnvironment temporal = environment()) {
            Worker worker = temporal.newWorker("test");
            worker.registerWorkflowImplementationTypes(FleetWorkflowImpl.class, SlowStandInImpl.class);
            worker.registerActivitiesImplementations(selecting(clusters));
            temporal.start();
            WorkflowStub fleet = fleet(temporal);

            fleet.start(new FleetRequest(
                    new Selection(null, "tier=dev"),
                    ReconfigureRequest.of(Target.of("each", "each"), FileChange.replacing("a", "x".repeat(200_000))),
                    new FleetPolicy(0, 25, 0, null)));

            assertThat(fleet.getResult(FleetProgress.class).succeeded()).isEqualTo(25);
            Map<Long, Integer> bytesByTask = temporal.getWorkflowClient().fetchHistory("fleet").getEvents().stream()
                    .takeWhile(event -> !event.hasChildWorkflowExecutionCompletedEventAttributes())
                    .filter(HistoryEvent::hasStartChildWorkflowExecutionInitiatedEventAttributes)
                    .map(HistoryEvent::getStartChildWorkflowExecutionInitiatedEventAttributes)
                    .collect(Collectors.toMap(
                            start -> start.getWorkflowTaskCompletedEventId(),
                            start -> start.getSerializedSize(),
                            Integer::sum));
            assertThat(bytesByTask.values()).hasSize(5).allMatch(bytes -> bytes <= 1 << 20);
        }
    }

    private static TestWorkflowEnvironment environment() {
        return TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build())
                .build());
    }

    private static WorkflowStub fleet(TestWorkflowEnvironment temporal) {
        return temporal.getWorkflowClient()
                .newUntypedWorkflowStub(
                        FleetWorkflow.TYPE,
                        WorkflowOptions.newBuilder()
                                .setTaskQueue("test")
                                .setWorkflowId("fleet")
                                .build());
    }

    private static DynamicActivity selecting(List<ClusterRef> clusters) {
        return arguments ->
                Activity.getExecutionContext().getInfo().getActivityType().equals("VerifyRequester")
                        ? false
                        : new Targets("test", clusters);
    }
}
