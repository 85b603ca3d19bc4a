package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.api.Rejection;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowStub;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends SimulatedTest {
    static List<Scenario> scenarios() {
        // A backup takes no place in the queue, so nothing keeps it pending.
        return Scenario.ALL.stream()
                .filter(scenario -> !scenario.name().equals("backup"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void cancelledWhilePendingItChangesNothing(Scenario scenario) {
        scenario.given().accept(namespace);
        Given.foreignQueue(namespace, 1);
        // A failover does not wait in the queue, so an approval keeps it pending.
        String hold = scenario.name().equals("failover") ? " --approval start" : "";
        String id = scenario.command().equals(Scenario.EVACUATE)
                ? Scenario.detachEvacuation(namespace)
                : detach(scenario.command() + hold);

        cancel(id);

        assertThat(watch(id, 3).startedAt()).isNull();
        assertThat(changes()).isEmpty();
        assertThat(namespace
                        .get(Lease.class, "dbops-queue-db")
                        .getMetadata()
                        .getAnnotations()
                        .toString())
                .doesNotContain(id);
    }

    /** The other types plan without a request, so nothing can come between Creating and Running. */
    @ParameterizedTest
    @ValueSource(strings = {"scale db --replicas 3", "expand db --size 2Gi", "reconfigure db --set cache_size=1"})
    void cancelledWhileCreatingItChangesNothing(String command) {
        namespace.create(Manifests.cluster("db", 2));
        String id = namespace.name();
        Given.after(
                namespace,
                call -> call.kind() == Kind.STATEFUL_SET && status(id).phase() == Phase.CREATING,
                () -> cancel(id));

        assertThat(expect(3, dbops(command + " --id " + id)).startedAt()).isNotNull();

        assertThat(changes()).isEmpty();
        assertThat(namespace.all(Lease.class)).isEmpty();
    }

    @Test
    void aSecondCancellationDoesNotCutTheUndoingShort() {
        namespace.create(Manifests.cluster("db", 2)).hold("db-0");
        String id = namespace.name();
        Given.after(namespace, call -> call.writes(Kind.STATEFUL_SET), () -> {
            cancel(id);
            namespace.settle();
        });
        detach("stop db --id " + id);
        awaitMessage(id, "undo: wait until db is Ready");

        cancel(id);
        namespace.release("db-0");

        assertThat(watch(id, 3).leftovers()).isEmpty();
        assertThat(namespace.all(Pod.class)).hasSize(2).allMatch(Pods::ready);
    }

    @Test
    void cancelledInTemporalItselfItEndsTheSameWay() {
        namespace.create(Manifests.cluster("db", 2)).hold("db-2");
        String id = detach("scale db --replicas 3");
        awaitMessage(id, "db-2 is not Ready");
        WorkflowStub run = SANDBOX.temporal().client().newUntypedWorkflowStub(id);

        run.cancel();

        assertThat(watch(id, 3).phase()).isEqualTo(Phase.CANCELLED);
        assertThat(run.describe().getStatus()).isEqualTo(WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CANCELED);
        assertThat(namespace.all(Pod.class)).hasSize(2);
    }

    @Test
    void theStartAndTheEndAreEventsOnTheWorkload() {
        namespace.create(Manifests.cluster("db", 2));
        String id = succeed("switchover db").id();
        Given.switchoverCommand(namespace, "[false]");
        fail("switchover db");

        assertThat(namespace.all(Event.class))
                .allMatch(event -> event.getInvolvedObject().getName().equals("db"))
                .anyMatch(event -> event.getMessage().contains(id))
                .extracting(event -> event.getType() + " " + event.getReason())
                .containsExactlyInAnyOrder(
                        "Normal SwitchoverStarted",
                        "Normal SwitchoverSucceed",
                        "Normal SwitchoverStarted",
                        "Warning SwitchoverFailed");
    }

    @Test
    void aWorkerThatMayNotRecordEventsStillWorks() {
        Given.forbidden(namespace.create(Manifests.cluster("db", 2)), call -> call.kind() == Kind.EVENT);

        succeed("switchover db");
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 422})
    void aPermanentErrorIsNotRetried(int code) {
        AtomicInteger tries = new AtomicInteger();
        namespace.create(Manifests.cluster("db", 2)).intercept((call, api) -> {
            if (call.writes(Kind.STATEFUL_SET)) {
                tries.incrementAndGet();
                throw new Rejection(code, "Denied", "the policy says no");
            }
            return api.get();
        });

        OperationStatus status = fail("stop db");

        assertThat(status.message()).contains("the policy says no");
        assertThat(status.leftovers()).isEmpty();
        assertThat(tries).hasValue(1);
    }

    @Test
    void theTimeoutSaysWhatWasAwaitedAndWhatWasSeen() {
        namespace.create(Manifests.cluster("db", 2)).hold("data-db-1");

        OperationStatus status = fail("expand db --size 2Gi --timeout " + SHORT);

        assertThat(status.message()).contains("the volumes to hold 2Gi", "data-db-1 holds 1Gi");
        assertThat(status.leftovers()).hasSize(2).allMatch(leftover -> leftover.contains("cannot shrink"));
    }

    @Test
    void aStoppedClusterAllowsOnlyStartAndStop() {
        namespace.create(Given.stopped(Manifests.database("db", "db", 0), 2));

        assertThat(refuse("restart db")).contains("stopped", "allows only start, stop");
    }

    @Test
    void anOperationMayWaitForAStateThatAllowsIt() {
        namespace.create(Manifests.cluster("db", 0));
        String id = detach("switchover db --wait-for-state 5m");
        awaitMessage(id, "stopped");

        Given.scaledByHand(namespace, 2);

        watch(id, 0);
        assertThat(namespace.primaries()).containsExactly("db-1");
    }
}
