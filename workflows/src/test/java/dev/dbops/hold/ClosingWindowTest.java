package dev.dbops.hold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Cluster;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.operation.Target;
import dev.dbops.queue.QueueActivities.Place;
import dev.dbops.restart.RestartRequest;
import dev.dbops.restart.RestartWorkflowImpl;
import dev.dbops.temporal.Payloads;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInfo;
import io.temporal.activity.DynamicActivity;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.common.converter.EncodedValues;
import io.temporal.failure.ApplicationFailure;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The real lifecycle over fake activities, in which a member takes 20 minutes to come back. */
class ClosingWindowTest {
    private static final String CLUSTER = """
            {"ref": {"namespace": "default", "name": "db"}, "availability": {"state": "running", "allows": ["Restart"]},
             "components": [{"name": "db", "database": {"topology": "ROLE_BLIND"}, "survey": {},
               "workload": {"rollout": "BY_DBOPS", "traits": [], "replicas": 3, "template": {"containers": []}},
               "members": [{"name": "db-0", "health": "HEALTHY"}, {"name": "db-1", "health": "HEALTHY"}, {"name": "db-2", "health": "HEALTHY"}]}],
             "windows": ["Sat 23:45-00:15 Europe/Berlin"]}
            """;

    private final List<String> calls = new CopyOnWriteArrayList<>();

    @Test
    void theMemberInHandIsFinishedAndTheNextWaitsAWeekOffTheClock() {
        try (TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setInitialTime(Instant.parse("2030-03-28T12:00:00Z"))
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build())
                .build())) {
            Worker worker = temporal.newWorker("test");
            worker.registerWorkflowImplementationTypes(RestartWorkflowImpl.class);
            worker.registerActivitiesImplementations((DynamicActivity) this::fake);
            temporal.start();
            WorkflowStub restart = temporal.getWorkflowClient()
                    .newUntypedWorkflowStub(
                            "Restart",
                            WorkflowOptions.newBuilder().setTaskQueue("test").build());

            restart.start(
                    RestartRequest.of(Target.of("default", "db"), Options.DEFAULT.withTimeout(Duration.ofMinutes(70))));
            OperationStatus status = restart.getResult(OperationStatus.class);

            assertThat(status.phase()).isEqualTo(Phase.SUCCEED);
            assertThat(status.steps().subList(0, 3))
                    .extracting(step -> step.startedAt().toString().substring(0, 15))
                    .as("the clocks go forward between the two windows")
                    .containsExactly("2030-03-30T22:4", "2030-03-30T23:0", "2030-04-06T21:4");
            assertThat(status.steps().get(1).finishedAt()).isBetween("2030-03-30T23:15:00Z", "2030-03-30T23:45:00Z");
            assertThat(calls).as("it keeps the cluster meanwhile").containsOnlyOnce("JoinQueue", "LeaveQueue");
        }
    }

    private Object fake(EncodedValues arguments) {
        ActivityInfo call = Activity.getExecutionContext().getInfo();
        calls.add(call.getActivityType());
        if (call.getActivityType().equals("AwaitReplaced") && call.getAttempt() == 1) {
            throw ApplicationFailure.newFailureWithCauseAndDelay("starting", "Slow", null, Duration.ofMinutes(20));
        }
        return switch (call.getActivityType()) {
            case "SearchAttributesRegistered", "VerifyRequester" -> false;
            case "Survey" -> cluster();
            case "ConfirmGoals", "ReadQueue" -> List.of();
            case "JoinQueue" -> new Place(null, false);
            case "Evict" -> true;
            case "AwaitHealthy" -> cluster().component("db");
            default -> null;
        };
    }

    private static Cluster cluster() {
        try {
            return Payloads.json().readValue(CLUSTER, Cluster.class);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
