package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import dev.dbops.sandbox.api.Call;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.api.Reply;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import org.junit.jupiter.api.Test;

class SwitchoverTest extends SimulatedTest {
    SwitchoverTest() {
        namespace.create(Manifests.cluster("db", 3));
    }

    @Test
    void theJobIsToldWhoIsWhoAndIsRemovedAfterwards() {
        succeed("switchover db --candidate db-2");

        assertThat(namespace.primaries()).containsExactly("db-2");
        assertThat(changes().get(0).body())
                .contains("DBOPS_PRIMARY_NAME", "DBOPS_CANDIDATE_IP", "db-2.db." + namespace.name() + ".svc");
        assertThat(namespace.all(Job.class)).isEmpty();
    }

    @Test
    void eachComponentGetsItsOwnCandidate() {
        namespace.create(Manifests.database("db", "meta", 2));

        succeed("switchover db --candidate db-2 --candidate meta-1");

        assertThat(namespace.primaries()).containsExactly("db-2", "meta-1");
    }

    @Test
    void aJobThatExits0AndDoesNothingFailsAtTheDeadlineSayingWhoIsStillPrimary() {
        Given.switchoverCommand(namespace, "['true']");

        assertThat(failAtMemberTimeout("switchover db").message()).contains("db-0 is still primary");
        assertThat(namespace.all(Job.class)).isEmpty();
    }

    @Test
    void aJobThatExits1FailsWithItsLastLinesAndTheNextSwitchoverRunsANewJob() {
        Given.switchoverCommand(namespace, "['dbops:', the replica is read-only]");
        assertThat(fail("switchover db").message()).contains("the replica is read-only");

        Given.switchoverCommand(namespace, "[promote]");
        succeed("switchover db");

        assertThat(changes().stream()
                        .filter(call -> call.method().equals("DELETE"))
                        .map(Call::name))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void aJobWhoseImageCannotBePulledFailsWithThePullError() {
        Given.editProfile(namespace, profile -> profile.replace("db-tools", "missing"));

        assertThat(fail("switchover db --member-timeout 1m").message()).contains("failed to pull example/missing:1");
        assertThat(namespace.all(Job.class)).isEmpty();
    }

    @Test
    void aJobIsJudgedByItsOwnContainerThoughASidecarKeepsItsPodRunning() {
        namespace.intercept((call, api) -> {
            Reply reply = api.get();
            return call.kind() == Kind.POD ? Reply.ok(reply.body().replace("\"Succeeded\"", "\"Running\"")) : reply;
        });

        succeed("switchover db --candidate db-2");
    }

    @Test
    void aRestartQueuedBehindWaitsForTheOldPrimaryToRejoin() {
        namespace.hold("db-0");
        String switchover = detach("switchover db");
        String restart = detach("restart db");
        awaitMessage(switchover, "db-0 is not Ready");
        assertThat(status(restart).phase()).isEqualTo(Phase.PENDING);

        namespace.release("db-0");

        watch(restart, 0);
        assertThat(namespace.chronicle().departures()).hasSize(3).allMatch(departure -> departure.othersDown() == 0);
    }

    @Test
    void aCandidateThatBreaksAfterItWasChosenLeavesTheOldPrimary() {
        Given.after(namespace, call -> call.writes(Kind.JOB), () -> namespace.makeUnready("db-1"));

        assertThat(fail("switchover db --candidate db-1").message()).contains("the switchover Job failed");
        assertThat(namespace.primaries()).containsExactly("db-0");
    }

    @Test
    void aPrimaryThatMovedIsListedEvenIfTheSwitchoverThenFails() {
        namespace.hold("db-0");

        OperationStatus status = failAtMemberTimeout("switchover db --candidate db-1");

        assertThat(status.message()).contains("db-0 is not Ready");
        assertThat(status.leftovers()).containsExactly("the primary of db moved from db-0 to db-1");
    }

    @Test
    void aPodThatIsGoneThoughItsVolumeExistsIsRefusedWithTheValidCandidates() {
        Given.scaledByHand(namespace, 2);

        assertThat(refuse("switchover db --candidate db-2")).contains("no member db-2", "valid candidates: db-1");
    }

    @Test
    void aCandidateThatAlreadyLeadsIsSkippedAndNothingIsWritten() {
        assertThat(succeed("switchover db --candidate db-0").steps())
                .extracting(StepStatus::status)
                .containsExactly(StepStatus.State.SKIPPED);
        assertThat(changes()).isEmpty();
    }

    @Test
    void twoPodsLabelledPrimaryStopEveryDisruption() {
        namespace.edit(Pod.class, "db-1", pod -> pod.getMetadata().getLabels().put("role", "primary"));

        assertThat(failAtMemberTimeout("switchover db --candidate db-2").message())
                .contains("each claim to be primary");
        assertThat(failAtMemberTimeout("restart db").message()).contains("each claim to be primary");
        assertThat(changes()).isEmpty();
    }
}
