package dev.dbops.e2e.drain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.ChartWorker;
import dev.dbops.e2e.Installed;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Pgbench;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Subject;
import dev.dbops.e2e.chaos.Variant;
import dev.dbops.e2e.chaos.Variation;
import dev.dbops.e2e.cloudnativepg.RealOperator;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Pods;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drains lab-2, which is tainted so that only these tests' pods go there. They all use that node, so they are one class. */
class DrainTest {
    private static final String NODE = "lab-2";
    private static final String TAINT = "lab.local/reserved";
    private static final List<String> DATABASES = List.of("pg", "cache", "kv");

    private final Lab lab = new Lab();

    @BeforeAll
    static void addNode() {
        Shell.run(Shell.ROOT.resolve("e2e/lab").toString(), "add-node", TAINT + "=drain:NoSchedule")
                .expect(0);
    }

    @AfterEach
    void delete() {
        lab.close();
        Shell.eventually(() -> assertThat(onTheNode()).isEmpty());
        lab.kubectl("uncordon", NODE);
    }

    @Test
    void aNodeWithEveryMemberOfThreeDatabasesIsDrainedAndNoWriteIsLost() {
        Stream.of("patroni", "sentinel", "etcd").forEach(name -> lab.apply(preferringTheNode(Lab.manifest(name))));
        lab.apply(preferringTheNode(idle("web")));
        DATABASES.forEach(lab::awaitHealthy);
        assertThat(onTheNode()).hasSize(10);
        List<JsonNode> costs = new ArrayList<>();

        Runnable drain = () -> System.out.println(
                lab.byId("drain", NODE, "--parallel", "3").expect(0).out());
        Runnable underOne = () -> costs.add(lab.ledger.whileWriting("kv", 1, drain));
        Runnable underTwo = () -> costs.add(lab.ledger.whileWriting("cache", underOne));
        costs.add(lab.ledger.whileWriting("pg", 1, underTwo));

        System.out.println("ledgers of kv, cache and pg: " + costs);
        assertThat(costs).hasSize(3).allMatch(cost -> cost.path("lost").asInt(-1) == 0);
        assertThat(onTheNode()).containsExactly("web-0");
        assertThat(cordoned()).isTrue();
        assertThat(DATABASES)
                .allSatisfy(name ->
                        assertThat(lab.describe(name).components()).allMatch(component -> component.problem() == null));
    }

    @Test
    @Tag("core")
    void aMemberOnALocalVolumeHandsOverAndIsLeftRunningWhileTheOthersMove() {
        lab.with("kv", preferringTheNode(Lab.manifest("etcd")));
        String leader = lab.primary("kv");
        String volume = lab.kubectl("get", "pvc", "data-" + leader, "-o", "jsonpath={.spec.volumeName}");
        lab.kubectl("patch", "pv", volume, "-p", """
                {"spec": {"nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [
                  {"key": "kubernetes.io/hostname", "operator": "In", "values": ["lab-2"]}]}]}}}}""");
        String uid = lab.uids("kv").get(leader);

        JsonNode cost = lab.ledger.whileWriting(
                "kv",
                1,
                () -> assertThat(lab.byId("drain", NODE).expect(1).out())
                        .contains(leader + " has a local volume", "stays cordoned"));

        assertThat(cost.path("lost").asInt(-1)).isZero();
        assertThat(onTheNode()).containsExactly(leader);
        assertThat(lab.uids("kv")).containsEntry(leader, uid);
        assertThat(lab.primary("kv")).isNotEqualTo(leader);
    }

    @Test
    void membersWithNoRoomElsewhereStayAndACancellationUncordons() {
        lab.with("kv", preferringTheNode(Lab.manifest("etcd")).replace("affinity: {", """
                affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname,
                        labelSelector: {matchLabels: {app.kubernetes.io/instance: kv}}}]},\s"""));
        Map<String, String> before = lab.uids("kv");
        assertThat(lab.byId("drain", NODE).expect(1).out()).contains("fits on no other node");
        assertThat(lab.uids("kv")).isEqualTo(before);

        lab.kubectl("uncordon", NODE);
        String id = lab.byId("drain", NODE, "--approval", "start", "--detach")
                .expect(0)
                .out()
                .strip();
        Shell.eventually(() -> assertThat(lab.byId("status", id).out()).contains("waiting for approval"));
        assertThat(cordoned()).isTrue();
        lab.byId("cancel", id).expect(0);

        assertThat(lab.byId("watch", id).expect(3).out()).contains("is not cordoned now");
        assertThat(cordoned()).isFalse();
    }

    @Test
    void aCordonMovesOnlyThePrimaryThatAsksForItAndLaterHandoversAvoidTheNode() {
        try (LabWorker watching = new LabWorker(Map.of(), "--watch", "--namespaces", lab.namespace)) {
            lab.use(watching);
            lab.apply(preferringTheNode(Lab.manifest("patroni")));
            lab.with("kv", preferringTheNode(Lab.manifest("etcd"))).awaitHealthy("pg");
            lab.kubectl("annotate", "statefulset", "pg", "dbops.dev/drain=auto");

            JsonNode cost = lab.ledger.whileWriting("pg", 1, () -> {
                lab.kubectl("cordon", NODE);
                Shell.eventually(() -> assertThat(lab.byId("list").out()).containsPattern("evacuate-pg.*Succeed"));
            });

            System.out.println("ledger of pg: " + cost);
            assertThat(cost.path("lost").asInt(-1)).isZero();
            String elsewhere = lab.primary("pg");
            assertThat(onTheNode()).hasSize(5).doesNotContain(elsewhere);
            assertThat(lab.byId("list").out()).doesNotContain("evacuate-kv");

            // Among equals the most senior would be chosen, and that one is on the node.
            lab.dbops("switchover", "kv", "--candidate", "kv-0").expect(0);
            lab.dbops("restart", "kv", "--member", "kv-2").expect(0);
            lab.dbops("switchover", "kv").expect(0);
            assertThat(lab.primary("kv")).isEqualTo("kv-2");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"karpenter.sh/disrupted:NoSchedule", "ToBeDeletedByClusterAutoscaler=1798711200:NoSchedule"})
    void anAutoscalersTaintMovesThePrimaryAndAMoveThatFailedIsTriedAgainOnceAReplicaHasCaughtUp(String taint) {
        try (LabWorker watching = new LabWorker(Map.of(), "--watch", "--namespaces", lab.namespace)) {
            lab.use(watching);
            lab.with("pg", preferringTheNode(Lab.manifest("patroni")));
            lab.kubectl("cordon", NODE);
            lab.kubectl("delete", "pods", "pg-1", "pg-2");
            lab.awaitHealthy("pg");
            lab.kubectl("uncordon", NODE);
            assertThat(onTheNode()).containsExactly(lab.primary("pg"));
            lab.kubectl("annotate", "statefulset", "pg", "dbops.dev/drain=auto");
            List<String> replicas = List.of("pg-1", "pg-2");
            replicas.forEach(pod -> lab.exec(pod, "pkill -STOP -f '^postgres: .*startup'"));
            lab.exec("pg-0", "psql -h /tmp -U postgres -c 'create table behind as select generate_series(1, 1000000)'");

            lab.kubectl("taint", "node", NODE, taint);
            try {
                Shell.eventually(() -> assertThat(evacuations()).hasSize(1));
                lab.terminate(evacuations().get(0)); // rather than wait for its timeout
                Shell.pause(Duration.ofSeconds(20)); // dbops looks again every 15 seconds
                assertThat(evacuations()).hasSize(1);
                replicas.forEach(pod -> lab.exec(pod, "pkill -CONT -f '^postgres: .*startup'"));

                Shell.eventually(() -> assertThat(lab.dbops("list").out()).containsPattern("evacuate-pg.*Succeed"));
                assertThat(lab.primary("pg")).isIn(replicas);
                assertThat(evacuations()).hasSize(2);
            } finally {
                lab.kubectl("taint", "node", NODE, taint + "-");
            }
        }
    }

    @Test
    void aPlainDrainWaitsForTheSwitchoversAndEndsWithoutDbopsToo() {
        List<String> databases = List.of("pg", "cache", "mongo");
        lab.apply(Lab.manifest("pgbouncer"));
        Stream.of("patroni", "sentinel", "mongodb")
                .forEach(name -> lab.apply(preferringTheNode(Manifest.of(name).yaml())));
        databases.forEach(lab::awaitHealthy);
        databases.forEach(name -> lab.kubectl("annotate", "statefulset", name, "dbops.dev/drain=auto"));
        Runnable drain =
                () -> System.out.println(lab.kubectl("drain", NODE, "--delete-emptydir-data", "--timeout=450s"));
        try (Installed installed = new Installed(lab)) {
            lab.setEnv("DBOPS_TASK_QUEUE", lab.namespace);
            lab.kubectl("drain", NODE, "--dry-run=server", "--delete-emptydir-data");
            assertThat(lab.dbops("list").expect(0).out()).doesNotContain("switchover");

            List<JsonNode> costs = new ArrayList<>();
            Pgbench clients = new Pgbench(lab, "pgbouncer");
            Runnable underOne = () -> costs.add(
                    lab.ledger.whileWriting("cache", () -> clients.during(drain).flawless()));
            costs.add(lab.ledger.whileWriting("mongo", 1, underOne));

            System.out.println("ledgers of cache and mongo: " + costs);
            assertThat(costs).hasSize(2).allMatch(cost -> cost.path("lost").asInt(-1) == 0);
            assertThat(onTheNode()).isEmpty();
            String list = lab.dbops("list").expect(0).out();
            assertThat(databases)
                    .allSatisfy(name -> assertThat(list).containsPattern("switchover-" + name + ".*Succeed"));

            lab.kubectl("uncordon", NODE);
            lab.kubectl("delete", "statefulsets", "cache", "mongo");
            lab.kubectl("delete", "pods", "-l", "app.kubernetes.io/instance=pg,app.kubernetes.io/component=postgresql");
            Shell.eventually(() -> assertThat(onTheNode()).hasSize(3));
            Shell.run("kubectl", "-n", installed.home, "scale", "statefulset/dbops", "--replicas=0")
                    .expect(0);
            Shell.run("kubectl", "-n", installed.home, "wait", "--for=delete", "pod/dbops-0", "--timeout=2m")
                    .expect(0);
            drain.run();
            assertThat(onTheNode()).isEmpty();
        }
    }

    @Test
    void theChartsRightsOnNodesAreOptInAndEnough() throws IOException {
        lab.with("kv", preferringTheNode(Lab.manifest("etcd")));
        try (ChartWorker unused = new ChartWorker(lab, List.of("rbac.nodes=false"))) {
            assertThat(lab.byId("doctor").expect(0).out()).contains("it cannot drain");
            assertThat(lab.byId("drain", NODE).expect(2).err()).contains("rbac.nodes");
            lab.dbops("rebuild", "kv", "--member", lab.primary("kv").equals("kv-2") ? "kv-1" : "kv-2")
                    .expect(0);
        }
        try (ChartWorker unused = new ChartWorker(lab, List.of("rbac.nodes=true"))) {
            assertThat(lab.byId("doctor").expect(0).out()).doesNotContain("it cannot drain");
            System.out.println(lab.byId("drain", NODE, "--dry-run").expect(0).out());
            lab.byId("drain", NODE).expect(0);
        }
        assertThat(onTheNode()).isEmpty();
    }

    @Test
    void aLoneMemberOnAHostPathVolumeIsNotRestartedOffItsCordonedNode() {
        lab.with(
                "kv",
                preferringTheNode(Variant.of(Subject.KV, Variation.ONE_MEMBER).manifest()));
        Map<String, String> before = lab.uids("kv");
        lab.kubectl("cordon", NODE);

        assertThat(lab.dbops("restart", "kv").expect(2).err()).contains("data-loss", "hostPath", NODE + " is cordoned");
        assertThat(lab.uids("kv")).isEqualTo(before);

        lab.kubectl("uncordon", NODE);
        lab.dbops("restart", "kv").expect(0);
    }

    @Test
    void cloudNativePgIsFoundByItsOwnerAndSwitchesOverWithApprovalBeforeTheCordon() {
        RealOperator.subject(2);
        try (LabWorker own = new LabWorker(Map.of(), "--namespaces", lab.namespace)) {
            lab.use(own);
            lab.apply(RealOperator.withoutPooler("""
                      instances: 2
                      inheritedMetadata: {labels: {app.kubernetes.io/instance: shop}}
                      affinity:
                        enablePodAntiAffinity: false
                        tolerations: [{key: %s, operator: Exists}]
                        nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100,
                          preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}}]}
                      topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, nodeTaintsPolicy: Honor,
                        whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {cnpg.io/podRole: instance}}}]
                    """.formatted(TAINT, NODE)));
            RealOperator.awaitReady(lab);
            assertThat(lab.kubectl("get", "pod", "pg-1", "-o", "jsonpath={.spec.nodeName} {.metadata.labels}"))
                    .startsWith(NODE)
                    .contains("\"app.kubernetes.io/instance\":\"shop\"");

            assertThat(lab.byId("drain", NODE, "--approval", "primary", "--approval-timeout", "3s")
                            .expect(1)
                            .all())
                    .contains("the node was not cordoned");
            assertThat(cordoned()).isFalse();
            assertThat(lab.primary("pg")).isEqualTo("pg-1");

            lab.ledger.addFlags("--host", "pg-rw");
            JsonNode cost = lab.ledger.whileWriting(
                    "pg",
                    1,
                    () -> System.out.println(lab.byId("drain", NODE).expect(0).out()));

            assertThat(cost.path("lost").asInt(-1)).isZero();
            assertThat(lab.audit.writes()).containsSubsequence("patch clusters/status pg", "create pods/eviction pg-1");
            assertThat(lab.primary("pg")).isEqualTo("pg-2");
            assertThat(onTheNode()).isEmpty();
            assertThat(cordoned()).isTrue();
        }
    }

    private static String idle(String name) {
        return Lab.manifest("small")
                .replace(
                        "metadata: {name: $NAME,",
                        "metadata: {name: $NAME, annotations: {dbops.dev/stateless: 'true'},")
                .replace("$NAME", name);
    }

    private static String preferringTheNode(String manifest) {
        return new Manifest(manifest)
                .edit("(?m)^      containers:", """
                      tolerations: [{key: %s, operator: Exists}]
                      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100,
                        preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}}]}}
                $0""".formatted(TAINT, NODE))
                .yaml();
    }

    private List<String> evacuations() {
        return lab.dbops("list")
                .out()
                .lines()
                .filter(line -> line.startsWith("evacuate-pg"))
                .map(line -> line.replaceFirst(" .*", ""))
                .toList();
    }

    private List<String> onTheNode() {
        return Lab.API.pods().inNamespace(lab.namespace).withField("spec.nodeName", NODE).list().getItems().stream()
                .map(Pods::name)
                .toList();
    }

    private static boolean cordoned() {
        return Nodes.cordoned(Lab.API.nodes().withName(NODE).get());
    }
}
