package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.hold.Approval;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.hold.Approver;
import dev.dbops.hold.Holds;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import dev.dbops.operation.Target;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.stop.StopRequest;
import dev.dbops.temporal.Connection;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ApprovalTest extends SimulatedTest {
    @BeforeEach
    void createCluster() {
        namespace.create(Manifests.cluster("db", 3));
    }

    @Test
    void aHoldAtTheStartShowsThePlanAndLeavesTheQueueFree() {
        String id = held("restart db --approval start --reason patching");

        assertThat(status(id).phase()).isEqualTo(Phase.PENDING);
        assertThat(status(id).steps()).extracting(StepStatus::name).contains("restart db-0");
        assertThat(changes()).isEmpty();
        succeed("switchover db --candidate db-0");
        expect(0, SANDBOX.dbops("approve", id, "--by", "ana", "-o", "json"));

        OperationStatus done = watch(id, 0);
        assertThat(done.approvals()).extracting(Approval::by).containsExactly("ana");
        assertThat(done.steps()).hasSize(5).allMatch(step -> step.status().done());
        assertThat(done.reason()).isEqualTo("patching");
        assertThat(done.requestedBy()).isEqualTo(System.getProperty("user.name"));
        assertThat(SANDBOX.dbops("approve", id).err()).contains("not waiting for approval");
    }

    @Test
    void aFleetsApprovalCountsEvenIfItArrivesBeforeAWorkerHasBegunTheOperation() {
        String id = namespace.name() + ".1";
        WorkflowOptions asChild = WorkflowOptions.newBuilder()
                .setWorkflowId(id)
                .setTaskQueue(Connection.DEFAULT_TASK_QUEUE)
                .setMemo(new Origin("ana", null, namespace.name(), null).memo())
                .build();
        Holds holds = Holds.NONE.withApproval(ApprovalPoint.START).withApprovalTimeout(Duration.ofSeconds(1));
        StopRequest request = new StopRequest(Target.of(namespace.name(), "db"), Options.DEFAULT.withHolds(holds));

        WorkflowStub operation = SANDBOX.temporal().client().newUntypedWorkflowStub("Stop", asChild);
        operation.signalWithStart(
                "approve", new Object[] {Approver.named("ben").ofWholeFleet()}, new Object[] {request});

        assertThat(operation.getResult(OperationStatus.class).approvals())
                .extracting(Approval::by)
                .containsExactly("ben");
    }

    @Test
    void aPlanThatChangedAfterItWasShownIsNotCarriedOut() {
        String id = held("restart db --approval start");
        namespace.promote("db-2");

        SANDBOX.dbops("approve", id);

        assertThat(watch(id, 2).message()).contains("no longer the one that was approved", "from db-2");
        assertThat(changes()).isEmpty();
    }

    @Test
    void aHoldBeforeThePrimaryKeepsTheClusterAndIsNamedToThoseBehind() {
        String id = held("restart db --approval primary");
        String behind = detach("switchover db --candidate db-1");

        assertThat(status(id).phase()).isEqualTo(Phase.RUNNING);
        assertThat(namespace.chronicle().departed()).containsExactly("db-2", "db-1");
        assertThat(namespace.chronicle().promoted()).isEmpty();
        awaitMessage(behind, "'dbops approve " + id + "'");
        SANDBOX.temporal().client().newUntypedWorkflowStub(id).signal("approve", "someone in the web UI");

        assertThat(watch(id, 0).approvals()).extracting(Approval::by).containsExactly("someone in the web UI");
        watch(behind, 0);
    }

    @Test
    void aPrimaryThatMovedDuringTheHoldEndsTheOperation() {
        String id = held("restart db --approval primary");
        namespace.promote("db-2");

        SANDBOX.temporal().client().newUntypedWorkflowStub(id).signal("approve");

        assertThat(watch(id, 1).message()).contains("was db-0 and is now db-2");
        assertThat(namespace.chronicle().departed()).doesNotContain("db-0");
    }

    @Test
    void cancellingAHeldUpgradePutsTheReplicasBack() {
        String id = held("upgrade db --image example/db:2 --approval primary");

        cancel(id);

        assertThat(watch(id, 3).hold()).isNull();
        assertThat(status(id).conclusion())
                .endsWith("; cancelled by " + System.getProperty("user.name") + " (unverified)");
        assertThat(namespace.all(Pod.class))
                .extracting(pod -> pod.getSpec().getContainers().get(0).getImage())
                .containsOnly("example/db:1");
        assertThat(namespace.chronicle().departed()).doesNotContain("db-0");
    }

    @Test
    void aSwitchoverIsHeldBeforeAnyChangeAndSoOutsideTheQueue() {
        String id = held("switchover db --approval primary");

        succeed("scale db --replicas 3");

        assertThat(status(id).phase()).isEqualTo(Phase.PENDING);
        SANDBOX.dbops("approve", id);
        assertThat(watch(id, 0).approvals()).hasSize(1);
    }

    @Test
    void anApprovalSentAheadOfTheHoldDoesNotCount() {
        namespace.hold("db-2");
        String id = detach("restart db --approval primary");
        awaitMessage(id, "restart db-2");

        SANDBOX.temporal().client().newUntypedWorkflowStub(id).signal("approve", "too early");
        namespace.release("db-2");

        awaitStatus(id, OperationStatus::awaitsApproval);
        SANDBOX.dbops("approve", id, "--by", "in time");
        assertThat(watch(id, 0).approvals()).extracting(Approval::by).containsExactly("in time");
    }

    @Test
    void aClusterThatDemandsApprovalGetsItFromASecondPersonEvenIfNoPrimaryIsTouched() {
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put(ApprovalPoint.ANNOTATION, "primary"));
        String id = held("restart db --member db-2");
        WorkflowStub run = SANDBOX.temporal().client().newUntypedWorkflowStub(id);

        assertThat(SANDBOX.dbops("approve", id).err()).contains("someone else must approve");
        run.signal("approve", System.getProperty("user.name"));
        run.signal("approve");
        awaitStatus(
                id,
                status -> status.warnings().stream()
                                .filter(note -> note.contains("was ignored"))
                                .count()
                        == 2);
        assertThat(changes()).isEmpty();

        SANDBOX.dbops("approve", id, "--by", "ana");
        assertThat(watch(id, 0).approvals()).extracting(Approval::shownBy).containsExactly("ana (unverified)");
    }

    @Test
    void aDemandThatCannotBeReadRefusesTheOperation() {
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put(ApprovalPoint.ANNOTATION, "true"));

        assertThat(refuse("restart db")).contains("set it to start or primary");
    }

    private String held(String command) {
        String id = detach(command);
        awaitStatus(id, OperationStatus::awaitsApproval);
        return id;
    }
}
