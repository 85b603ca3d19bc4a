package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.Phase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Switchover through a real Job. */
class ProfileTest {
    private final Lab lab = new Lab();

    @BeforeEach
    void createCluster() {
        lab.apply(Lab.manifest("profile"));
        Shell.eventually(() -> lab.kubectl("label", "--overwrite", "pod", "toy-0", "role=primary"));
        lab.awaitHealthy("toy");
    }

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void aFailedJobIsQuotedWithoutItsSecretsAndTheNextSwitchoverRunsANewOne() {
        useJob("lab.local/busybox:1", "echo Connection refused with $PASSWORD; exit 1");
        assertThat(lab.dbops("switchover", "toy").expect(1).err())
                .contains("it says: Connection refused")
                .doesNotContain("refused with");

        lab.apply(Lab.manifest("profile"));
        lab.dbops("switchover", "toy", "--candidate", "toy-2").expect(0);

        assertThat(lab.kubectl("get", "pods", "-l", "role=primary", "-o", "name"))
                .isEqualTo("pod/toy-2");
        assertThat(lab.audit.writes())
                .filteredOn(write -> write.startsWith("create jobs"))
                .hasSize(2);
        assertThat(lab.kubectl("get", "jobs,leases", "-o", "name")).isEmpty();
    }

    @Test
    void aJobWhoseImageCannotBePulledFailsWithThePullError() {
        useJob("lab.local/missing:1", "true");

        assertThat(lab.dbops("switchover", "toy", "--member-timeout", "1m")
                        .expect(1)
                        .err())
                .containsPattern("ErrImagePull|ImagePullBackOff");
    }

    @Test
    void aJobThatDoesNothingFailsAtTheDeadlineSayingWhoIsStillPrimary() {
        useJob("lab.local/busybox:1", "true");

        assertThat(lab.dbops("switchover", "toy", "--timeout", "25s").expect(1).err())
                .contains("toy-0 is still primary");
    }

    @Test
    @Tag("core")
    void threeOperationsRunInOrderAndTerminatingTheFirstRemovesItsJobAndLetsTheNextGoOn() {
        useJob("lab.local/busybox:1", "sleep 600");
        String first = lab.detach("switchover", "toy");
        String second = lab.detach("scale", "toy", "--replicas", "2");
        String third = lab.detach("stop", "toy", "--accept", "data-loss");
        Shell.eventually(
                () -> assertThat(lab.kubectl("get", "jobs", "-o", "name")).isNotEmpty());
        assertThat(lab.describe("toy").queue()).containsExactly(first, second, third);
        assertThat(lab.status(second).message()).contains("waiting behind " + first);

        lab.terminate(first);

        lab.byId("watch", third).expect(0);
        assertThat(lab.byId("watch", first).expect(1).out()).contains("terminated");
        assertThat(lab.status(second).phase()).isEqualTo(Phase.SUCCEED);
        assertThat(lab.status(second).finishedAt()).isBefore(lab.status(third).finishedAt());
        assertThat(lab.status(third).lastConfiguration().get(0).replicas()).isEqualTo(2);
        assertThat(lab.kubectl("get", "jobs,leases", "-o", "name")).isEmpty();
    }

    @Test
    void aTimeoutBetweenDemotingAndPromotingIsSeenThrough() {
        lab.apply(Lab.manifest("profile")
                .replace("label \"$DBOPS_CANDIDATE_NAME\"", "sleep 40; label \"$DBOPS_CANDIDATE_NAME\""));

        lab.dbops("switchover", "toy", "--candidate", "toy-1", "--timeout", "25s")
                .expect(0);

        assertThat(lab.primary("toy")).isEqualTo("toy-1");
    }

    @Test
    void aJobRunsUnderAQuotaThatDemandsResources() {
        String resources = "resources: {requests: {cpu: 1m, memory: 32Mi}, limits: {cpu: 500m, memory: 256Mi}}";
        lab.apply(Lab.manifest("profile")
                .replace("image: lab.local/busybox:1", "image: lab.local/busybox:1\n          " + resources));
        lab.kubectl("rollout", "status", "sts/toy");
        lab.kubectl("label", "--overwrite", "pod", "toy-0", "role=primary");
        lab.kubectl(
                "create", "quota", "all", "--hard=requests.cpu=1,requests.memory=2Gi,limits.cpu=4,limits.memory=2Gi");

        lab.dbops("switchover", "toy", "--candidate", "toy-1", "--member-timeout", "2m")
                .expect(0);

        assertThat(lab.primary("toy")).isEqualTo("toy-1");
    }

    private void useJob(String image, String script) {
        lab.kubectl(
                "annotate",
                "--overwrite",
                "sts",
                "toy",
                "dbops.dev/profile={roleLabel: role, primaryRole: primary, switchover: {image: '%s', command: [sh, -c, '%s']}}"
                        .formatted(image, script));
    }
}
