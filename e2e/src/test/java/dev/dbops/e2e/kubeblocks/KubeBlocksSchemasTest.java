package dev.dbops.e2e.kubeblocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.e2e.Crds;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import dev.dbops.starter.Main;
import dev.dbops.starter.command.Environment;
import dev.dbops.temporal.Connection;
import io.temporal.client.WorkflowClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every verb against each version's real CRDs on the real API server, with a simulated controller. One worker serves all
 * three, so it also sees the CRDs come, go and change.
 */
class KubeBlocksSchemasTest {
    private static final String SNAPSHOT = "kubeblocks.io/snapshot-for-start";

    private static final WorkflowClient TEMPORAL = Connection.local("127.0.0.1:7233");

    @TempDir
    static Path upstream;

    private Lab lab;
    private Store store;

    @BeforeAll
    static void unpack() {
        Path archive = Shell.ROOT
                .resolve(System.getenv().getOrDefault("DBOPS_UPSTREAM", "../shared/upstream"))
                .resolve("crds.tar.xz");
        assumeTrue(Files.exists(archive), "skipped: there is no " + archive);
        assumeTrue(
                Lab.API.getApiGroup("apps.kubeblocks.io") == null,
                "skipped: KubeBlocks is installed, and its CRDs would be replaced");
        Shell.run("tar", "xf", archive.toString(), "-C", upstream.toString()).expect(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.7", "0.9", "1.0"})
    void everyWriteIsAcceptedAndNoFieldIsLost(String version) throws IOException {
        String crds = "ls " + upstream + "/crds/kubeblocks-" + version
                + "/* | grep -E '_(cluster|component|config|param|instancesets|replicated)'"
                + " | sed 's/^/-f /' | xargs kubectl ";
        try (Lab opened = new Lab()) {
            lab = opened;
            store = new Store(version, lab.namespace);
            install(crds);
            lab.apply(file("stand-in-common"));
            lab.apply(file("stand-in-" + version));
            try (StandIn controller = new StandIn(store)) {
                Shell.eventually(() -> assertThat(
                                store.get(store.cluster()).at("/status/phase").asText())
                        .isEqualTo("Running"));
                JsonNode before = store.get(store.cluster());
                switchOverBehindAnOpsRequest();
                reconfigure();
                expose();
                scaleByName();
                stopAndStart();
                changeTheSpec(before);
            }
        } finally {
            Shell.run("sh", "-c", crds + "delete --ignore-not-found; kubectl delete storageclass stand-in");
        }
    }

    /** It needs no pod. The test plays the controller of Backups. */
    @ParameterizedTest
    @ValueSource(strings = {"0.7", "0.9", "1.0"})
    void aBackupIsMadeByTheClustersPolicy(String version) throws IOException {
        String crds = "ls " + upstream + "/crds/kubeblocks-" + version
                + "/* | grep -E '_(cluster|component|config|param|instancesets|replicated|backups\\.|backuppolicies)'"
                + " | sed 's/^/-f /' | xargs kubectl ";
        try (Lab opened = new Lab()) {
            install(crds);
            opened.apply(file("stand-in-" + version));
            new StandInBackups(opened, new Store(version, opened.namespace)).tryOut();
        } finally {
            Shell.run("sh", "-c", crds + "delete --ignore-not-found");
        }
    }

    /** 0.8 has the Components of 0.9 and the workloads of 0.7. */
    @Test
    void version08IsRefusedByName() throws IOException {
        String crds = "ls " + upstream + "/crds/kubeblocks-0.9/* " + upstream + "/crds/kubeblocks-0.7/*_replicated*"
                + " | grep -E '_(clusters|component|config|replicated)' | sed 's/^/-f /' | xargs kubectl ";
        try (Lab opened = new Lab()) {
            lab = opened;
            install(crds);
            lab.apply(file("stand-in-0.9"));

            assertThat(lab.dbops("restart", "shop").expect(2).all())
                    .contains("KubeBlocks 0.8, which dbops does not support");
            assertThat(lab.audit.writes()).isEmpty();
        } finally {
            Shell.run("sh", "-c", crds + "delete --ignore-not-found");
        }
    }

    private static void install(String kubectlWithCrds) {
        String created = Shell.run("sh", "-c", kubectlWithCrds + "create -o name")
                .expect(0)
                .out();
        Crds.awaitEstablished(created.lines().toArray(String[]::new));
    }

    private void switchOverBehindAnOpsRequest() {
        lab.kubectl(
                "annotate",
                "clusters.apps.kubeblocks.io",
                "shop",
                "kubeblocks.io/ops-request=[{\"name\":\"theirs\",\"type\":\"Restart\"}]");
        String manifest = "{apiVersion: apps.kubeblocks.io/v1alpha1, kind: OpsRequest, metadata: {name: promote},"
                + " spec: {clusterRef: shop, type: Switchover, switchover: [{componentName: db, instanceName: shop-db-1}]}}";
        run(0, manifest, "apply", "-f", "-", "--detach");
        Shell.eventually(() ->
                assertThat(lab.status(lab.namespace + "/promote").message()).contains("OpsRequest theirs"));
        lab.kubectl("annotate", "clusters.apps.kubeblocks.io", "shop", "kubeblocks.io/ops-request-");
        assertThat(run(0, manifest, "apply", "-f", "-")).contains("was applied before");
        assertThat(lab.primary("shop")).isEqualTo("shop-db-1");
    }

    private void reconfigure() {
        assertThat(dbops(2, "reconfigure shop --component db --set page=16")).contains("immutableParameters");
        dbops(0, "reconfigure shop --component db --set size=2");
        JsonNode asked = store.get(store.settings()).path("spec");
        assertThat(asked.at("/configItemDetails/0/configFileParams/server.conf"))
                .isEqualTo(Store.yaml("parameters: {earlier: kept, size: '2'}"));

        String primary = lab.primary("shop");
        String replica = primary.equals("shop-db-0") ? "shop-db-1" : "shop-db-0";
        String life = lab.uids("shop").get(primary);
        String text = lab.exec(replica, "cat /settings/server.conf");
        assertThat(dbops(1, "reconfigure shop --component db --set mode=fatal")).contains(replica + " cannot start");
        assertThat(store.get(store.settings()).path("spec")).isEqualTo(asked);
        assertThat(lab.exec(replica, "cat /settings/server.conf")).isEqualTo(text);
        assertThat(lab.uids("shop")).containsEntry(primary, life);
    }

    private void expose() {
        assertThat(dbops(2, "expose shop --name vpc --role reader"))
                .containsAnyOf("choose from", "selects the primary");
        assertThat(dbops(0, "expose shop --name vpc --type NodePort")).contains("shop-db-vpc is at each node");
        assertThat(dbops(0, "expose shop --name vpc --type NodePort")).contains("already as requested");
        assertThat(dbops(0, "expose shop --name vpc --remove")).contains("shop-db-vpc is gone");
    }

    private void scaleByName() {
        if (store.version().equals("0.7")) {
            assertThat(dbops(2, "scale shop --offline shop-db-0"))
                    .contains("KubeBlocks 0.7, where dbops cannot choose");
            return;
        }
        dbops(0, "scale shop --offline shop-db-0");
        assertThat(lab.uids("shop")).containsOnlyKeys("shop-db-1");
        dbops(0, "scale shop --online shop-db-0");
        assertThat(lab.uids("shop")).containsOnlyKeys("shop-db-0", "shop-db-1");
    }

    private void stopAndStart() {
        dbops(0, "stop shop");
        assertThat(lab.pods("shop")).isEmpty();
        JsonNode stopped = store.get(store.cluster());
        if (store.version().equals("0.7")) {
            assertThat(stopped.at("/metadata/annotations").path(SNAPSHOT).asText())
                    .isEqualTo("{\"db\":2,\"proxy\":0}");
        } else {
            assertThat(stopped.at("/spec/componentSpecs/0/stop").asBoolean()).isTrue();
        }
        assertThat(dbops(2, "restart shop")).contains("the cluster is Stopped");
        dbops(0, "start shop");
    }

    private void changeTheSpec(JsonNode before) {
        Map<String, String> uids = lab.uids("shop");
        dbops(0, "restart shop");
        assertThat(lab.uids("shop").values()).hasSize(2).doesNotContainAnyElementsOf(uids.values());
        assertThat(dbops(2, "upgrade shop --service-version v9")).contains("choose from v1, v2");
        dbops(0, "scale shop --component db --replicas 1");
        dbops(0, "upgrade shop --service-version v2");
        dbops(0, "resize shop --component db --cpu 10m");
        dbops(0, "expand shop --size 2Gi");

        boolean old = store.version().equals("0.7");
        ObjectNode expected = before.path("spec").deepCopy();
        ObjectNode db = expected.withObject("/componentSpecs/" + (old ? 1 : 0)).put("replicas", 1);
        db.withObject("/resources/requests").put("cpu", "10m");
        db.withObject("/volumeClaimTemplates/0/spec/resources/requests").put("storage", "2Gi");
        (old ? expected : db).put(old ? "clusterVersionRef" : "serviceVersion", "v2");
        JsonNode after = store.get(store.cluster());
        assertThat(after.path("spec")).isEqualTo(expected);
        assertThat(after.at("/metadata/annotations")).isEqualTo(before.at("/metadata/annotations"));
    }

    private String dbops(int exit, String words) {
        return run(exit, "", words.split(" "));
    }

    /** In this process, which spares starting some fifty others. */
    private String run(int exit, String input, String... words) {
        StringWriter printed = new StringWriter();
        PrintWriter out = new PrintWriter(printed, true);
        Environment environment = new Environment(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                out,
                false,
                Map.of("DBOPS_TASK_QUEUE", LabWorker.shared().taskQueue),
                () -> TEMPORAL);
        int code = Main.run(
                environment,
                Stream.concat(Stream.of(words), Stream.of("-n", lab.namespace, "--timeout", "4m"))
                        .toArray(String[]::new));
        System.out.println(store.version() + ": " + String.join(" ", words) + " -> " + code);
        assertThat(code).as(printed.toString()).isEqualTo(exit);
        return printed.toString();
    }

    private static String file(String name) throws IOException {
        return Files.readString(Shell.ROOT.resolve("e2e/kubeblocks/" + name + ".yaml"));
    }
}
