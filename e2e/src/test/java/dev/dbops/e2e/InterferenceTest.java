package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Other writers, resets, and the pace that a workload's owner has set. */
class InterferenceTest {
    private static final String SLOW = Lab.manifest("plain")
            .replaceFirst("(?s)---.*", "")
            .replace("  serviceName:", "  minReadySeconds: 5\n  serviceName:");
    private static final String NEW = "lab.local/busybox:2";

    private final Lab lab = new Lab();

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void aManifestThatIsAppliedAgainFailsTheUpgradeNamingTheWriter() {
        lab.with("app", SLOW);
        Map<String, String> before = lab.uids("app");
        String id = lab.detach("upgrade", "app", "--image", NEW);
        lab.awaitStep(id, "restart app-store-2");

        lab.apply(SLOW);

        assertThat(lab.byId("watch", id).expect(1).out())
                .contains("kubectl-client-side-apply has meanwhile", "minReadySeconds");
        assertThat(lab.uids("app")).containsEntry("app-store-0", before.get("app-store-0"));
        assertThat(images()).containsOnly("lab.local/busybox:1");
    }

    @Test
    @Tag("core")
    void anUpgradeThatIsResetWaitsForTheScaleThatWasQueuedAndBothResultsAreTrue() {
        lab.with("app", SLOW);
        String upgrade = lab.detach("upgrade", "app", "--image", NEW);
        String scale = lab.detach("scale", "app", "--replicas", "2", "--accept", "role-blind");
        lab.awaitStep(upgrade, "restart app-store-1");

        reset(upgrade, "LastWorkflowTask");

        lab.byId("watch", scale).expect(0);
        lab.byId("watch", upgrade).expect(0);
        assertThat(lab.status(upgrade).steps().get(0).startedAt())
                .isAfter(lab.status(scale).steps().get(0).finishedAt());
        assertThat(images()).containsExactly(NEW, NEW);
    }

    @Test
    void aFailedRunThatIsResetToItsStartRunsAfresh() {
        lab.with("app", SLOW);
        lab.apply(
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: app}, spec: {maxUnavailable: 0, selector: {}}}");
        String id = lab.detach("upgrade", "app", "--image", NEW, "--member-timeout", "25s");
        assertThat(lab.byId("watch", id).expect(1).out()).contains("PodDisruptionBudget");
        lab.kubectl("delete", "pdb", "app");

        reset(id, "FirstWorkflowTask");

        lab.byId("watch", id).expect(0);
        assertThat(images()).containsOnly(NEW);
    }

    @Test
    void aPartitionIsHonouredAndNamed() {
        lab.with("app", SLOW.replace("minReadySeconds: 5", "updateStrategy: {rollingUpdate: {partition: 2}}"));
        lab.kubectl("set", "image", "sts/app-store", "store=" + NEW);
        Shell.eventually(() -> assertThat(images()).contains(NEW));
        lab.awaitHealthy("app");

        assertThat(lab.dbops("upgrade", "app", "--image", NEW).expect(2).err())
                .contains("partition 2", "app-store-0, app-store-1");
        assertThat(lab.audit.writes()).isEmpty();
        assertThat(lab.dbops("restart", "app").expect(0).out())
                .contains("partition 2")
                .doesNotContain("which this will apply to");
        assertThat(images()).containsExactly("lab.local/busybox:1", "lab.local/busybox:1", NEW);

        lab.kubectl(
                "patch",
                "sts",
                "app-store",
                "-p",
                "{\"spec\":{\"updateStrategy\":{\"type\":\"OnDelete\",\"rollingUpdate\":null}}}");
        lab.dbops("upgrade", "app", "--image", NEW).expect(0);
        assertThat(images()).containsOnly(NEW);
    }

    @Test
    void aMemberThatCannotBeScheduledAtFirstIsWaitedForAsLongAsTheMemberTimeoutSays() {
        lab.with("app", SLOW.replace("replicas: 3", "replicas: 1"));
        lab.apply("""
                {apiVersion: v1, kind: Pod, metadata: {name: in-the-way}, spec: {terminationGracePeriodSeconds: 1,
                 containers: [{name: idle, image: "lab.local/busybox:1", resources: {requests: {memory: %s}}}]}}""".formatted(mostOfTheNode()));
        String id = lab.detach("resize", "app", "--memory", mostOfTheNode());
        Shell.eventually(() -> assertThat(lab.status(id).message()).contains("cannot be scheduled"));
        Shell.pause(Duration.ofSeconds(105)); // as long as an autoscaler might take

        lab.kubectl("delete", "pod", "in-the-way");

        lab.byId("watch", id).expect(0);
    }

    private static String mostOfTheNode() {
        return Lab.API
                                .nodes()
                                .withName("lab")
                                .get()
                                .getStatus()
                                .getAllocatable()
                                .get("memory")
                                .getNumericalAmount()
                                .longValue()
                        * 3
                        / 5
                        / 1024
                + "Ki";
    }

    private void reset(String id, String point) {
        Shell.run("temporal", "workflow", "reset", "-w", id, "--type", point, "--reason", "by a test")
                .expect(0);
    }

    private List<String> images() {
        return lab.pods("app").stream()
                .map(pod -> pod.getSpec().getContainers().get(0).getImage())
                .toList();
    }
}
