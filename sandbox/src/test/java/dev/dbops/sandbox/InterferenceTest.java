package dev.dbops.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.api.Rejection;
import dev.dbops.sandbox.cluster.Chronicle;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.EnvFromSourceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Others change the cluster while an operation runs. */
class InterferenceTest extends SimulatedTest {
    InterferenceTest() {
        namespace.create(Manifests.cluster("db", 3));
    }

    @Test
    void anImageThatIsPutBackStopsTheRollout() {
        Given.after(namespace, call -> call.evicts("db-2"), () -> setImage("example/db:1"));

        assertThat(fail("upgrade db --image example/db:2").message())
                .contains("has meanwhile given StatefulSet db image example/db:1");
        assertThat(namespace.chronicle().departed()).containsOnly("db-2");
        assertThat(namespace
                        .get(StatefulSet.class, "db")
                        .getSpec()
                        .getUpdateStrategy()
                        .getType())
                .isEqualTo("RollingUpdate");
    }

    @Test
    void aThirdImageStandsAndTheNextOperationBringsItInByRole() {
        Given.after(namespace, call -> call.evicts("db-2"), () -> setImage("example/db:3"));

        assertThat(fail("upgrade db --image example/db:2").leftovers())
                .singleElement()
                .asString()
                .contains("example/db:3");
        succeed("switchover db");

        assertThat(namespace.all(Pod.class)).extracting(Given::image).containsOnly("example/db:3");
        assertThat(namespace.chronicle().departures()).noneMatch(Chronicle.Departure::wasPrimary);
    }

    @Test
    void aRollbackDoesNotLetKubernetesApplyAnotherWritersTemplateToThePrimary() {
        Given.after(namespace, call -> call.evicts("db-2"), () -> {
            changeChecksum();
            setImage("example/db:1");
        });

        assertThat(fail("upgrade db --image example/db:2").leftovers())
                .anyMatch(left -> left.contains("stays at updateStrategy OnDelete"));
        assertThat(namespace.chronicle().departed()).doesNotContain("db-0");

        succeed("switchover db");
        assertThat(namespace.all(Pod.class))
                .allMatch(pod -> pod.getMetadata().getAnnotations().containsKey("checksum/config"));
        assertThat(namespace
                        .get(StatefulSet.class, "db")
                        .getSpec()
                        .getUpdateStrategy()
                        .getType())
                .isEqualTo("RollingUpdate");
        assertThat(namespace.chronicle().departures()).noneMatch(Chronicle.Departure::wasPrimary);
    }

    @Test
    void aTemplateThatChangesInMidRolloutIsNamedAsTheCause() {
        Given.after(namespace, call -> call.evicts("db-0"), this::changeChecksum);

        assertThat(fail("upgrade db --image example/db:2").message()).contains("someone else changed the pod template");
        assertThat(namespace.chronicle().departures()).noneMatch(Chronicle.Departure::wasPrimary);
    }

    @Test
    void aStartIsRefusedIfSomeoneHasStartedOnlySomeMembers() {
        succeed("stop db");
        namespace.edit(StatefulSet.class, "db", set -> set.getSpec().setReplicas(1));

        assertThat(refuse("start db")).contains("had 3 replicas", "scaled it to 1");

        namespace.edit(StatefulSet.class, "db", set -> set.getSpec().setReplicas(3));
        succeed("start db");
    }

    private void changeChecksum() {
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getSpec().getTemplate().getMetadata().setAnnotations(Map.of("checksum/config", "new")));
    }

    @Test
    void aDeploymentWhoseImageIsPutBackIsNoSuccess() {
        namespace.create(Manifests.proxy("proxy", "proxy", 1));
        Given.after(
                namespace,
                call -> call.writes(Kind.DEPLOYMENT),
                () -> namespace.edit(
                        Deployment.class,
                        "proxy",
                        proxy -> proxy.getSpec()
                                .getTemplate()
                                .getSpec()
                                .getContainers()
                                .get(0)
                                .setImage("example/proxy:1")));

        assertThat(fail("upgrade proxy --image example/proxy:2").message())
                .contains("instead of image example/proxy:2");
    }

    @Test
    void aSettingThatIsPutBackStopsTheRestarts() {
        ConfigMap before = namespace.get(ConfigMap.class, "db");
        Given.after(
                namespace,
                call -> call.writes(Kind.CONFIG_MAP),
                () -> namespace.edit(ConfigMap.class, "db", map -> map.setData(before.getData())));

        assertThat(fail("reconfigure db --set cache_size=128").message()).contains("changed the same settings");
        assertThat(namespace.chronicle().departed()).isEmpty();
    }

    @Test
    void aRunThatLosesItsPlaceWritesNothingUntilItHasItAgainAndDoesNotSwitchTwice() {
        Given.after(namespace, call -> call.writes(Kind.JOB), () -> {
            namespace.settle();
            Given.foreignQueue(namespace, 1);
        });
        String id = detach("switchover db");
        awaitMessage(id, "waiting behind foreign-0");
        assertThat(changes()).hasSize(1);

        namespace.delete(Lease.class, "dbops-queue-db");

        watch(id, 0);
        assertThat(namespace.chronicle().promoted()).containsExactly("db-1");
    }

    @Test
    void kubernetesThatFailsForMostOfAMinuteOnlySlowsTheCheckDown() {
        long until = System.nanoTime() + Duration.ofSeconds(50).toNanos();
        namespace.intercept((call, api) -> {
            if (call.kind() == Kind.CONFIG_MAP && System.nanoTime() < until) {
                throw new Rejection(504, "Timeout", "too busy");
            }
            return api.get();
        });

        succeed("reconfigure db --set log_level=debug");
    }

    @Test
    void whatACommandInAPodPrintsIsWithheldFromTheResult() {
        namespace.create(new SecretBuilder()
                .withNewMetadata()
                .withName("login")
                .endMetadata()
                .addToData("password", Base64.getEncoder().encodeToString("db-admin-hunter2".getBytes(UTF_8)))
                .build());
        namespace.edit(
                Pod.class,
                "db-1",
                pod -> pod.getSpec()
                        .getContainers()
                        .get(0)
                        .getEnvFrom()
                        .add(new EnvFromSourceBuilder()
                                .withNewSecretRef("login", false)
                                .build()));
        Given.editProfile(namespace, profile -> profile.replace("[db-admin, reload]", "[db-admin-hunter2]"));

        OperationStatus status = fail("reconfigure db --set log_level=debug");

        assertThat(status.message()).contains("...: not found").doesNotContain("hunter2");
    }

    private void setImage(String image) {
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getSpec()
                        .getTemplate()
                        .getSpec()
                        .getContainers()
                        .get(0)
                        .setImage(image));
    }
}
