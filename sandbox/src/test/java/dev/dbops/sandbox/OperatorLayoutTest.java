package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.fleet.Selection;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.platform.Clusters;
import dev.dbops.registry.Engines;
import dev.dbops.registry.Registry;
import dev.dbops.sandbox.cluster.Chronicle;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The workloads of operators that dbops knows only by their layout. */
class OperatorLayoutTest extends SimulatedTest {
    private static final String CRUNCHY = "postgres-operator.crunchydata.com/";
    private static final String SPOTAHOME = "redisfailovers.databases.spotahome.com/name";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stop db                                     | change spec.numberOfInstances there
            start db --replicas 2                       | change spec.numberOfInstances there
            scale db --replicas 3                       | change spec.numberOfInstances there
            resize db --cpu 2                           | change spec.resources there
            upgrade db --image example/db:2             | change spec.dockerImage there
            reconfigure db --set log_level=debug        | change spec.postgresql.parameters there
            expand db --size 2Gi                        | change spec.volume.size there
            rollout db                                  | replaces the pods itself; change spec.dockerImage
            scale db --replicas 3 --component db-pooler | change spec.connectionPooler.numberOfInstances there
            """)
    void whatTheOperatorWouldUndoIsRefusedNamingItsField(String command, String remedy) {
        zalando();

        assertThat(refuse(command)).contains("is owned by postgresql db of Zalando's operator", remedy);
    }

    @Test
    void aRestartSwitchesOverAndEvictsEvenTheDeploymentsPodsOneAtATime() {
        zalando();

        succeed("restart db");

        assertThat(namespace.chronicle().departures())
                .hasSize(4)
                .allMatch(Chronicle.Departure::evicted)
                .noneMatch(Chronicle.Departure::wasPrimary);
        assertThat(namespace.get(Deployment.class, "db-pooler").getMetadata().getGeneration())
                .isEqualTo(1);
    }

    @Test
    void theWorkloadsOfAnOperatorThatHasLeftArePlain() {
        zalando();
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put("dbops.dev/owner", "none"));

        succeed("scale db --replicas 3 --dry-run");
    }

    @Test
    void aStatefulSetForEachMemberMakesOneComponentByWhicheverNameItIsFound() {
        crunchy();

        assertThat(components("db")).containsExactly("db-instances patroni", "db-pgbouncer none", "db-repo-host none");
        assertThat(components("db-main-aaaa")).containsExactly("db-instances patroni");
        assertThat(components("db-repo-host")).containsExactly("db-repo-host none");
        assertThat(this.<List<String>>ask(clusters -> clusters.find(ref("db-main-aaaa"))
                        .component("db-instances")
                        .read(clusters.kubernetes(), ref("db-main-aaaa"))
                        .expected()))
                .containsExactly("db-main-aaaa-0", "db-main-bbbb-0");
        assertThat(this.<ClusterRef>ask(clusters -> clusters.queueOf(ref("db-repo-host"))))
                .isEqualTo(ref("db"));
        assertThat(this.<List<ClusterRef>>ask(
                        clusters -> clusters.select(new Selection(namespace.name(), CRUNCHY + "cluster"))))
                .containsExactly(ref("db"));
    }

    @Test
    void aPlainWorkloadKeepsANameThatAnOperatorsResourceHasToo() {
        crunchy();
        namespace.create(labelled(Manifests.proxy("db", "db", 1), Map.of()));

        assertThat(components("db")).containsExactly("db none");
        assertThat(components("db-main-bbbb")).containsExactly("db-instances patroni");
    }

    @Test
    void anInstanceLabelStillFindsAllThatCarryItAndOnlyTheOperatorsAreRefused() {
        spotahome(Map.of(SPOTAHOME, "cache", "app.kubernetes.io/instance", "shop"));
        namespace.create(Manifests.proxy("shop", "web", 1));

        assertThat(components("shop")).containsExactly("rfr-cache sentinel", "rfs-cache sentinel", "web none");
        assertThat(components("cache")).containsExactly("rfr-cache sentinel", "rfs-cache sentinel");
        assertThat(this.<ClusterRef>ask(clusters -> clusters.queueOf(ref("cache"))))
                .isEqualTo(ref("shop"));
        assertThat(refuse("stop shop")).contains("spec.redis.replicas");
        succeed("scale shop --component web --replicas 2");
    }

    @Test
    void redisThatIsNamedAloneKeepsItsSentinels() {
        spotahome(Map.of(SPOTAHOME, "cache", "release", "cache"));

        assertThat(components("rfr-cache")).containsExactly("rfr-cache sentinel");
        assertThat(components("cache")).containsExactly("rfr-cache sentinel", "rfs-cache sentinel");
    }

    @Test
    void amongSeveralReplicationsSentinelsGoByTheirNameOrTheirAnnotation() {
        StatefulSet annotated = ot("watch-sentinel", "sentinel", 1);
        annotated.getMetadata().getAnnotations().put("dbops.dev/sentinel-of", "c");
        namespace.create(ot("a-s", "sentinel", 1), ot("b-sentinel", "sentinel", 1), annotated);
        List.of("a", "b", "c", "d").forEach(name -> namespace.create(ot(name, "replication", 2)));

        assertThat(components("a")).containsExactly("a sentinel", "a-s sentinel");
        assertThat(components("b")).containsExactly("b sentinel", "b-sentinel sentinel");
        assertThat(components("c")).containsExactly("c sentinel", "watch-sentinel sentinel");
        assertThat(refuse("switchover d")).contains("finds no Sentinel", "dbops.dev/sentinel-of=d");
        assertThat(refuse("restart d")).contains("finds no Sentinel");
        assertThat(refuse("restart a")).contains("raise spec.clusterSize to 3 first");
    }

    @Test
    void redisClusterIsRefusedByName() {
        namespace.create(ot("cache-leader", "cluster", 1), ot("cache-follower", "cluster", 1));

        assertThat(refuse("switchover cache")).contains("runs Redis Cluster");
        assertThat(refuse("restart cache-leader")).contains("runs Redis Cluster");
    }

    @Test
    void aNameThatTwoOperatorsUseIsRefused() {
        crunchy();
        namespace.create(ot("db-leader", "cluster", 1));

        assertThat(refuse("restart db")).contains("PostgresCluster db", "RedisCluster db", "db-leader");
    }

    private void zalando() {
        Map<String, String> spilo = Map.of("application", "spilo", "cluster-name", "db", "team", "a");
        Map<String, String> pooler = Map.of("application", "db-connection-pooler", "cluster-name", "db", "team", "a");
        StatefulSet set = labelled(Manifests.database("db", "db", 2), spilo);
        set.getSpec().getSelector().setMatchLabels(spilo);
        set.getSpec().getTemplate().getMetadata().getLabels().putAll(spilo);
        Deployment deployment = labelled(Manifests.proxy("db", "db-pooler", 2), pooler);
        deployment.getSpec().getSelector().setMatchLabels(pooler);
        deployment.getSpec().getTemplate().getMetadata().getLabels().putAll(pooler);
        namespace.create(Manifests.configuration("db"), set, deployment);
    }

    private void crunchy() {
        for (String name : List.of("db-main-aaaa", "db-main-bbbb")) {
            namespace.create(set(name, 1, Map.of(CRUNCHY + "cluster", "db", CRUNCHY + "instance", name), "patroni"));
        }
        namespace.create(
                set("db-repo-host", 1, Map.of(CRUNCHY + "cluster", "db", CRUNCHY + "pgbackrest-dedicated", "")),
                labelled(
                        Manifests.proxy("db", "db-pgbouncer", 1),
                        Map.of(CRUNCHY + "cluster", "db", CRUNCHY + "role", "pgbouncer")));
    }

    private void spotahome(Map<String, String> labels) {
        Deployment sentinels = labelled(Manifests.proxy("cache", "rfs-cache", 1), labels);
        sentinels.getSpec().getTemplate().getSpec().getContainers().get(0).setCommand(List.of("redis-sentinel"));
        namespace.create(set("rfr-cache", 2, labels, "redis-server"), sentinels);
    }

    private StatefulSet ot(String name, String setup, int replicas) {
        return set(name, replicas, Map.of("redis_setup_type", setup));
    }

    /** One without a profile. */
    private StatefulSet set(String name, int replicas, Map<String, String> labels, String... command) {
        namespace.create(Manifests.configuration(name));
        StatefulSet set = labelled(Manifests.database(name, name, replicas), labels);
        set.getMetadata().getAnnotations().clear();
        set.getSpec().getTemplate().getSpec().getContainers().get(0).setCommand(List.of(command));
        return set;
    }

    private static <T extends HasMetadata> T labelled(T workload, Map<String, String> labels) {
        workload.getMetadata().setLabels(new HashMap<>(labels));
        return workload;
    }

    /** Each with its engine. */
    private List<String> components(String cluster) {
        return ask(clusters -> clusters.find(ref(cluster)).components().stream()
                .map(component -> component.name() + " " + component.engine().name())
                .toList());
    }

    private <T> T ask(Function<Clusters, T> question) {
        try (Kubernetes kubernetes = SANDBOX.kubernetes().connect()) {
            return question.apply(new Clusters(kubernetes, Registry.platforms(kubernetes.api(), Engines::recognise)));
        }
    }

    private ClusterRef ref(String cluster) {
        return new ClusterRef(namespace.name(), cluster);
    }
}
