package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.evacuate.EvacuateRequest;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.platform.Pvcs;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.client.Temporal;
import dev.dbops.temporal.Connection;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.function.Consumer;

/**
 * An operation on a cluster that is ready for it, and what it should do there.
 *
 * @param outage whether the plan may take down several members, or the primary
 * @param wanted assertions on the cluster after a success
 */
record Scenario(
        String name,
        String command,
        boolean outage,
        Consumer<SimulatedNamespace> given,
        Consumer<SimulatedNamespace> wanted) {
    /** It has no verb, since only a drain or a cordon starts it. */
    static final String EVACUATE = "(evacuate)";

    static final Scenario RESTART = new Scenario(
            "restart",
            "restart db",
            false,
            members(3),
            cluster -> assertThat(cluster.chronicle().departed()).containsExactly("db-2", "db-1", "db-0"));

    static final List<Scenario> ALL = List.of(
            RESTART,
            new Scenario(
                    "evacuate",
                    EVACUATE,
                    false,
                    cluster -> {
                        Pool pool = Pool.of(cluster).with("db", 2);
                        pool.cordon(pool.first(), true);
                    },
                    cluster -> assertThat(cluster.all(Pod.class))
                            .allMatch(pod -> pod.getSpec().getNodeName().endsWith("-b"))),
            new Scenario(
                    "restart of one member",
                    "restart db --member db-0",
                    false,
                    members(3),
                    cluster -> assertThat(cluster.chronicle().departed()).containsExactly("db-0")),
            new Scenario(
                    "switchover",
                    "switchover db",
                    false,
                    members(2),
                    cluster -> assertThat(cluster.primaries()).containsExactly("db-1")),
            new Scenario(
                    "failover",
                    "failover db --accept data-loss",
                    false,
                    members(3).andThen(cluster -> cluster.crash("db-0")),
                    cluster -> {
                        assertThat(cluster.primaries()).containsExactly("db-1");
                        assertThat(cluster.get(Pod.class, "db-0"))
                                .matches(Pods::fenced)
                                .matches(Pods::finished);
                    }),
            new Scenario(
                    "stop",
                    "stop db",
                    true,
                    members(2).andThen(Scenario::addProxy).andThen(cluster -> cluster.promote("db-1")),
                    cluster -> {
                        assertThat(cluster.all(Pod.class)).isEmpty();
                        assertThat(set(cluster).getMetadata().getAnnotations())
                                .containsEntry(Given.STOPPED_REPLICAS, "2");
                    }),
            new Scenario(
                    "start",
                    "start db",
                    true,
                    cluster -> cluster.create(
                            Manifests.configuration("db"), Given.stopped(Manifests.database("db", "db", 0), 2)),
                    cluster -> {
                        assertThat(cluster.all(Pod.class)).hasSize(2);
                        assertThat(set(cluster).getMetadata().getAnnotations())
                                .doesNotContainKey(Given.STOPPED_REPLICAS);
                    }),
            new Scenario(
                    "restart of a Deployment",
                    "restart db",
                    false,
                    Scenario::addProxy,
                    cluster -> assertThat(cluster.chronicle().departed()).hasSize(1)),
            new Scenario(
                    "scale out",
                    "scale db --replicas 3",
                    false,
                    members(2),
                    cluster -> assertThat(cluster.all(Pod.class)).hasSize(3)),
            new Scenario(
                    "scale in",
                    "scale db --replicas 2",
                    false,
                    members(3).andThen(cluster -> cluster.promote("db-2")),
                    cluster -> assertThat(cluster.all(Pod.class)).hasSize(2)),
            new Scenario(
                    "resize",
                    "resize db --cpu 2",
                    false,
                    members(2),
                    cluster -> assertThat(cluster.all(Pod.class))
                            .extracting(Given::cpu)
                            .containsExactly("2", "2")),
            new Scenario(
                    "upgrade",
                    "upgrade db --image example/db:2",
                    false,
                    members(2),
                    cluster -> assertThat(cluster.all(Pod.class))
                            .extracting(Given::image)
                            .containsExactly("example/db:2", "example/db:2")),
            new Scenario(
                    "rollout",
                    "rollout db",
                    false,
                    members(2).andThen(cluster -> Given.deployed(cluster, "example/db:2")),
                    cluster -> assertThat(cluster.all(Pod.class))
                            .extracting(Given::image)
                            .containsExactly("example/db:2", "example/db:2")),
            new Scenario(
                    "resize that is rolled back",
                    "resize db --cpu 2",
                    false,
                    members(2).andThen(cluster -> Given.switchoverCommand(cluster, "[false]")),
                    cluster -> assertThat(cluster.primaries())
                            .as("it cannot succeed")
                            .isEmpty()),
            new Scenario(
                    "rebuild",
                    "rebuild db --member db-1",
                    false,
                    members(3).andThen(cluster -> {
                        cluster.wipe("db-1");
                        cluster.makeUnready("db-1");
                    }),
                    cluster -> {
                        assertThat(cluster.chronicle().departed()).containsExactly("db-1");
                        assertThat(cluster.exec("db-1", List.of("db-admin", "identity"))
                                        .output())
                                .isEqualTo("first");
                    }),
            new Scenario(
                    "backup",
                    "backup db",
                    false,
                    members(1).andThen(cluster -> Given.backup(cluster, "['true']")),
                    cluster -> assertThat(cluster.all(Job.class))
                            .singleElement()
                            .matches(job -> Jobs.condition(job, "Complete").isPresent())),
            new Scenario(
                    "expand",
                    "expand db --size 2Gi",
                    false,
                    members(2),
                    cluster -> assertThat(cluster.all(PersistentVolumeClaim.class))
                            .extracting(Pvcs::capacity)
                            .containsExactly("2Gi", "2Gi")),
            new Scenario(
                    "reconfigure by reload",
                    "reconfigure db --set log_level=debug",
                    false,
                    members(2),
                    cluster -> haveSetting(cluster, "log_level=debug")),
            new Scenario(
                    "reconfigure by restart",
                    "reconfigure db --set cache_size=128",
                    false,
                    members(2),
                    cluster -> haveSetting(cluster, "cache_size=128")));

    @Override
    public String toString() {
        return name;
    }

    Outcome runOn(SimulatedNamespace cluster, String id) {
        if (!command.equals(EVACUATE)) {
            return SimulatedTest.dbops(cluster, command + " --id " + id);
        }
        submitEvacuation(cluster, id);
        return SimulatedTest.SANDBOX.dbops("watch", id, "-o", "json");
    }

    /** Returns its id once it is in the queue. */
    static String detachEvacuation(SimulatedNamespace cluster) {
        String id = "evacuate-" + cluster.name();
        return submitEvacuation(cluster, id)
                .follow(id, status -> {}, OperationStatus::accepted)
                .id();
    }

    private static Operations submitEvacuation(SimulatedNamespace cluster, String id) {
        Operations operations =
                new Operations(new Temporal(SimulatedTest.SANDBOX.temporal().client(), Connection.DEFAULT_TASK_QUEUE));
        operations.submit(
                new EvacuateRequest(Target.of(cluster.name(), "db"), Options.DEFAULT, cluster.name() + "-a", false),
                id);
        return operations;
    }

    private static Consumer<SimulatedNamespace> members(int count) {
        return cluster -> Given.withData(cluster, count);
    }

    private static void addProxy(SimulatedNamespace cluster) {
        cluster.create(Manifests.proxy("db", "proxy", 1));
    }

    private static StatefulSet set(SimulatedNamespace cluster) {
        return cluster.get(StatefulSet.class, "db");
    }

    private static void haveSetting(SimulatedNamespace cluster, String line) {
        assertThat(cluster.settingsInEffect().values()).hasSize(2).allMatch(settings -> settings.contains(line));
    }
}
