package dev.dbops.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.HazardCode;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hazard.Disturbance;
import dev.dbops.hold.Approval;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.hold.Approver;
import dev.dbops.hold.Holds;
import dev.dbops.hold.Window;
import dev.dbops.operation.FinalState;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StatusPage;
import dev.dbops.operation.StepStatus;
import dev.dbops.operation.StepStatus.State;
import dev.dbops.operation.Target;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.postcondition.DataActivities;
import dev.dbops.queue.QueueActivities.Place;
import dev.dbops.restart.RestartRequest;
import dev.dbops.restart.RestartWorkflow;
import dev.dbops.temporal.Payloads;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.DynamicActivity;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.common.converter.EncodedValues;
import io.temporal.failure.ApplicationFailure;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerOptions;
import io.temporal.workflow.Workflow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The lifecycle over fake steps and activities, with time skipping. Each plan has the steps a, b and c. */
class LifecycleTest {
    private static final String CLUSTER = """
            {"ref": {"namespace": "default", "name": "db"}, "availability": {"state": "running", "allows": ["RUNNING"]},
             "components": [{"name": "db", "database": {"topology": "LEADERLESS", "checksData": true}, "survey": {},
               "workload": {"rollout": "BY_DBOPS", "replicas": 1, "template": {}},
               "members": [{"name": "db-0", "role": "unknown", "health": "%s"}]}]}""";
    private static final Options APPROVAL = Options.DEFAULT.withHolds(Holds.NONE.withApproval(ApprovalPoint.START));

    private final TestWorkflowEnvironment temporal =
            TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                    .setInitialTime(Instant.parse("2030-01-01T12:00:00Z"))
                    .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                            .setDataConverter(Payloads.converter())
                            .build())
                    .build());
    private final List<String> effects = new CopyOnWriteArrayList<>();
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private volatile Consumer<StepContext> duringB = context -> {};
    private volatile Disturbance disturbance = new Disturbance.SpecChange("db");
    private volatile String loseDataAt = "";
    private volatile String goDownAt = "";

    @ActivityInterface
    public interface Effects {
        void apply(String effect);
    }

    @AfterEach
    void close() {
        temporal.close();
    }

    @Test
    void aSuccessRunsEachStepOnceAndLeavesTheQueue() {
        OperationStatus status = result(start(Options.DEFAULT.withReason("patching")));

        assertThat(effects).containsExactly("a", "b", "c");
        assertThat(calls).containsSubsequence("JoinQueue", "Apply", "CheckData", "LeaveQueue");
        assertThat(status.conclusion())
                .isEqualTo(
                        "Result: Succeed. The database is as requested. Requested by an unnamed client; reason: patching");
        assertThat(StatusPage.render(status)).endsWith("\n" + status.conclusion() + "\n");
    }

    @Test
    void aFailedStepRollsBackTheLastStepFirst() {
        duringB = context -> fail();

        OperationStatus status = result(start(Options.DEFAULT));

        assertThat(effects).containsExactly("a", "b", "undo b", "undo a");
        assertThat(status.steps())
                .extracting(StepStatus::status)
                .containsExactly(State.SUCCEED, State.FAILED, State.NOT_RUN);
        assertEnded(status, Phase.FAILED, FinalState.ROLLED_BACK);
        assertThat(calls).containsOnlyOnce("LeaveQueue");
    }

    @Test
    void aLeftoverMeansThatTheDatabaseIsLeftChanged() {
        duringB = context -> {
            context.reportIrreversible("the primary moved");
            fail();
        };

        assertEnded(result(start(Options.DEFAULT)), Phase.FAILED, FinalState.LEFT_CHANGED);
    }

    @Test
    void aMemberThatStaysDownIsNotReportedAsRolledBack() {
        goDownAt = "b";
        duringB = context -> fail();

        assertEnded(result(start(Options.DEFAULT)), Phase.FAILED, FinalState.LEFT_CHANGED);
    }

    @Test
    void aCancellationRollsBack() {
        duringB = context -> Workflow.sleep(Duration.ofMinutes(20));
        WorkflowStub run = start(Options.DEFAULT);
        temporal.sleep(Duration.ofMinutes(10));

        run.cancel();

        assertEnded(result(run), Phase.CANCELLED, FinalState.ROLLED_BACK);
        assertThat(effects).containsExactly("a", "b", "undo b", "undo a");
    }

    @Test
    void theTimeoutStopsTheNextStepButNotTheRollback() {
        duringB = context -> Workflow.sleep(Duration.ofHours(1));

        OperationStatus status = result(start(Options.DEFAULT));

        assertThat(status.message()).startsWith("the timeout of 30m ran out before 'c'");
        assertThat(effects).containsExactly("a", "b", "undo b", "undo a");
    }

    @Test
    void anApprovalLetsItStartButOneWithAnUnknownFieldDoesNot() {
        WorkflowStub run = start(APPROVAL);
        temporal.sleep(Duration.ofHours(1));

        run.signal("approve", Map.of("name", "eve"));
        run.signal("approve", Map.of("by", "eve", "approved", false));
        temporal.sleep(Duration.ofHours(1));
        assertThat(effects).isEmpty();
        assertThat(run.query("status", OperationStatus.class).warnings())
                .anyMatch(warning -> warning.contains("unknown field"));
        run.signal("approve", Approver.named("ana"));

        assertThat(result(run).approvals()).extracting(Approval::by).containsExactly("ana");
        assertThat(effects).containsExactly("a", "b", "c");
    }

    @Test
    void anApprovalThatNeverComesChangesNothing() {
        OperationStatus status = result(start(APPROVAL));

        assertThat(status.message()).startsWith("waited 1d for approval");
        assertThat(status.steps()).extracting(StepStatus::status).containsOnly(State.NOT_RUN);
        assertEnded(status, Phase.FAILED, FinalState.UNCHANGED);
        assertThat(effects).isEmpty();
    }

    @Test
    void itWaitsForItsWindow() {
        OperationStatus status =
                result(start(Options.DEFAULT.withHolds(Holds.NONE.withWindow(Window.parse("Sat 02:00-04:00")))));

        assertThat(status.phase()).isEqualTo(Phase.SUCCEED);
        assertThat(status.startedAt()).isBetween("2030-01-05T02:00:00Z", "2030-01-05T02:05:00Z");
    }

    @Test
    void aHazardRefusesBeforeAnyStep() {
        disturbance = new Disturbance.Harm("db", HazardCode.BLOCKS_WRITES.of("db would be read-only", "leave it out"));

        OperationStatus status = result(start(Options.DEFAULT));

        assertThat(status.message()).contains("--accept blocks-writes");
        assertThat(status.conclusion()).startsWith("Result: Refused. The database is unchanged.");
        assertThat(calls).doesNotContain("JoinQueue", "Apply");
    }

    @Test
    void aRunThatLosesItsPlaceInTheQueueStartsOverWithoutRollingBack() {
        duringB = context -> {
            if (effects.size() == 2) {
                throw ApplicationFailure.newNonRetryableFailure("lost", LostPlace.TYPE);
            }
        };

        assertThat(result(start(Options.DEFAULT)).phase()).isEqualTo(Phase.SUCCEED);
        assertThat(effects).containsExactly("a", "b", "a", "b", "c");
        assertThat(calls).filteredOn("JoinQueue"::equals).hasSize(2);
    }

    @Test
    void afterALossOfDataNoFurtherMemberIsTouched() {
        loseDataAt = "b";

        OperationStatus status = result(start(Options.DEFAULT));

        assertThat(effects).containsExactly("a", "b");
        assertThat(status.message()).startsWith("data is missing: 500 rows");
        assertThat(status.leftovers()).hasSize(2);
        assertEnded(status, Phase.FAILED, FinalState.LEFT_CHANGED);
    }

    private static void fail() {
        throw new PermanentFailure("it broke");
    }

    private static void assertEnded(OperationStatus status, Phase phase, FinalState state) {
        assertThat(status)
                .extracting(OperationStatus::phase, OperationStatus::databaseState)
                .as("%s", status)
                .containsExactly(phase, state);
    }

    private WorkflowStub start(Options options) {
        Worker worker = temporal.newWorker(
                "test",
                WorkerOptions.newBuilder()
                        .setDefaultDeadlockDetectionTimeout(60_000)
                        .build());
        worker.registerWorkflowImplementationFactory(RestartWorkflow.class, ThreeSteps::new);
        worker.registerActivitiesImplementations((DynamicActivity) this::fake);
        temporal.start();
        WorkflowStub run = temporal.getWorkflowClient()
                .newUntypedWorkflowStub(
                        "Restart",
                        WorkflowOptions.newBuilder().setTaskQueue("test").build());
        run.start(RestartRequest.of(Target.of("default", "db"), options));
        return run;
    }

    private static OperationStatus result(WorkflowStub run) {
        try {
            return run.getResult(OperationStatus.class);
        } catch (WorkflowFailedException failedOrCancelled) {
            return run.query("status", OperationStatus.class);
        }
    }

    private Object fake(EncodedValues arguments) {
        String activity = Activity.getExecutionContext().getInfo().getActivityType();
        calls.add(activity);
        return switch (activity) {
            case "Apply" -> effects.add(arguments.get(0, String.class));
            case "SearchAttributesRegistered", "VerifyRequester" -> false;
            case "Survey" -> cluster();
            case "ReadQueue" -> List.of();
            case "JoinQueue" -> new Place(null, false);
            case "CheckData" ->
                new DataActivities.Report(List.of(), effects.contains(loseDataAt) ? "500 rows" : null, null);
            default -> null;
        };
    }

    private Cluster cluster() {
        try {
            return Payloads.json()
                    .readValue(CLUSTER.formatted(effects.contains(goDownAt) ? "DOWN" : "HEALTHY"), Cluster.class);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private final class ThreeSteps extends Operation implements RestartWorkflow {
        @Override
        public OperationStatus run(RestartRequest request) {
            OperationDefinition definition = new OperationDefinition(
                    RestartRequest.class,
                    ThreeSteps.class,
                    Availability.Need.RUNNING,
                    true,
                    FinishedOperation.none("it is a test"));
            return carryOut(
                    definition,
                    request,
                    (cluster, context) -> Plan.of(
                            new Fake("a", disturbance, unused -> {}),
                            new Fake("b", disturbance, duringB),
                            new Fake("c", disturbance, unused -> {})));
        }
    }

    private record Fake(String name, Disturbance disturbance, Consumer<StepContext> then) implements Step {
        @Override
        public Label label() {
            return Label.of(name, name);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.REPLICAS.with(disturbance);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(Effects.class).apply(name);
            then.accept(context);
            return Outcome.done("");
        }

        @Override
        public void undo(StepContext context) {
            context.activities(Effects.class).apply("undo " + name);
        }
    }
}
