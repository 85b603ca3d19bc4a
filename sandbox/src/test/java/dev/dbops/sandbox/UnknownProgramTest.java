package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What has no engine holds state, unless it is said not to. */
class UnknownProgramTest extends SimulatedTest {
    @ParameterizedTest
    @ValueSource(strings = {"kafka:3", "example/homegrown:1", "pgvector/pgvector:pg17"})
    void withNoPersistentVolumeItIsNeitherStoppedNorRestartedNorScaledIn(String image) {
        StatefulSet set = engineless(image);
        set.getSpec().setVolumeClaimTemplates(List.of());
        set.getSpec()
                .getTemplate()
                .getSpec()
                .getVolumes()
                .add(new VolumeBuilder()
                        .withName("data")
                        .withNewEmptyDir()
                        .endEmptyDir()
                        .build());
        namespace.create(Manifests.configuration("db"), set);

        assertThat(refuse("stop db")).contains("data-loss");
        assertThat(refuse("restart db")).contains("data-loss");
        assertThat(refuse("scale db --replicas 1")).contains("role-blind");

        annotate("dbops.dev/stateless", "true");
        succeed("scale db --replicas 1");
        succeed("stop db");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka:3", "example/homegrown:1"})
    void onPersistentVolumesItIsRestartedAndStoppedButNotScaledIn(String image) {
        namespace.create(Manifests.configuration("db"), engineless(image));

        succeed("restart db");
        assertThat(refuse("scale db --replicas 2")).contains("role-blind");
        succeed("stop db");
    }

    @Test
    void aDatabaseWhosePrimaryIsUnknownIsStoppedOnlyIfTheClusterAcceptsThat() {
        namespace.create(Manifests.configuration("db"), engineless("bitnami/postgresql-repmgr:17"));

        assertThat(refuse("stop db")).contains("role-blind");

        annotate("dbops.dev/accept", "outage, role-blind");
        assertThat(succeed("stop db").hazards())
                .anyMatch(hazard -> hazard.code().equals("role-blind") && hazard.accepted());
    }

    @Test
    void aTemplateThatHasLostItsMountIsNotRolledOut() {
        namespace.create(Manifests.configuration("db"), engineless("example/homegrown:1"));
        Given.deployed(namespace, "example/homegrown:2");
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getSpec()
                        .getTemplate()
                        .getSpec()
                        .getContainers()
                        .get(0)
                        .getVolumeMounts()
                        .removeIf(mount -> mount.getName().equals("data")));

        assertThat(refuse("rollout db")).contains("data-loss", "its next pod would have another volume, or none");
    }

    @Test
    void aSecondDatabaseInThePodNeedsAVolumeToo() {
        StatefulSet set = engineless("postgres:17");
        set.getSpec().setReplicas(1);
        set.getSpec()
                .getTemplate()
                .getSpec()
                .getContainers()
                .add(new ContainerBuilder()
                        .withName("queue")
                        .withImage("redis:8")
                        .withCommand("redis-server")
                        .build());
        namespace.create(Manifests.configuration("db"), set);

        assertThat(refuse("restart db")).contains("data-loss", "its container queue, which has no persistent volume");
    }

    @Test
    void theImageOfAnotherDatabaseIsRefusedByTheDryRun() {
        namespace.create(Manifests.configuration("db"), engineless("valkey/valkey:8"));
        annotate("dbops.dev/engine", "none");

        assertThat(refuse("upgrade db --image postgres:17.6 --dry-run")).contains("is an image of PostgreSQL");
    }

    @Test
    void aDeploymentWithAVolumeEndsItsPodFirstAndGetsItsStrategyBack() {
        Deployment lone = Manifests.proxy("db", "db", 1);
        PodSpec pod = lone.getSpec().getTemplate().getSpec();
        pod.getVolumes()
                .add(new VolumeBuilder()
                        .withName("data")
                        .withNewPersistentVolumeClaim("data", false)
                        .build());
        pod.getContainers()
                .get(0)
                .getVolumeMounts()
                .add(new VolumeMountBuilder()
                        .withName("data")
                        .withMountPath("/data")
                        .build());
        namespace.create(lone);

        succeed("restart db");

        assertThat(changes().get(0).body()).contains("restartedAt", "Recreate");
        Deployment after = namespace.get(Deployment.class, "db");
        assertThat(after.getSpec().getStrategy().getType()).isEqualTo("RollingUpdate");
        assertThat(after.getMetadata().getAnnotations()).doesNotContainKey("dbops.dev/held-strategy");
    }

    private void annotate(String key, String value) {
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put(key, value));
    }

    private static StatefulSet engineless(String image) {
        StatefulSet set = Manifests.database("db", "db", 3);
        set.getMetadata().getAnnotations().clear();
        set.getSpec().getTemplate().getSpec().getContainers().get(0).setImage(image);
        return set;
    }
}
