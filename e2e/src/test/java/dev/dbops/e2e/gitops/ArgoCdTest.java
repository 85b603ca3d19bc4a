package dev.dbops.e2e.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Installed;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Patroni cluster in git, under the real Argo CD with self-heal. */
class ArgoCdTest {
    /** Without its apiVersion and kind, a claim template is never in sync under server-side apply. */
    private static final String PATRONI = Lab.manifest("patroni")
            .replace(
                    "- metadata: {name: data}",
                    "- apiVersion: v1\n      kind: PersistentVolumeClaim\n      metadata: {name: data}")
            .replace(
                    "          command: [patroni",
                    "          resources: {requests: {cpu: 10m}}\n          command: [patroni");

    private static final String BACKUP = """
            apiVersion: batch/v1
            kind: CronJob
            metadata: {name: dump}
            spec:
              schedule: "@yearly"
              suspend: true
              jobTemplate:
                metadata: {labels: {app.kubernetes.io/instance: shop}}
                spec:
                  template:
                    spec: {restartPolicy: Never, containers: [{name: dump, image: "lab.local/busybox:1", command: [sleep, "8"]}]}
            """;

    private final Lab lab = Lab.withOwnTaskQueue();
    private final ArgoCd argo;

    ArgoCdTest(@TempDir Path home) {
        argo = new ArgoCd(lab, home);
    }

    @BeforeAll
    static void present() {
        ArgoCd.assumePresent();
    }

    @AfterEach
    void close() {
        argo.close();
        lab.close();
    }

    @Test
    void aCommitIsRolledOutAndAResizeThatSelfHealRevertsFails() throws IOException {
        try (LabWorker unused = worker("--watch", "--namespaces", lab.namespace)) {
            String source = annotated("dbops.dev/rollout: auto")
                    .replace("  replicas: 3", "  replicas: 3\n  updateStrategy: {type: OnDelete}");
            argo.start("annotation", false, Map.of());
            deploy(source);

            JsonNode cost = lab.ledger.whileWriting("pg", 1, () -> {
                argo.commit("pg.yaml", source.replace("databases:1", "databases:2"));
                Instant synced = argo.lastSync();
                Shell.eventually(() ->
                        assertThat(statefulSet().getMetadata().getAnnotations()).containsKey("dbops.dev/last-rollout"));
                lab.byId("watch", statefulSet().getMetadata().getAnnotations().get("dbops.dev/last-rollout"))
                        .expect(0);
                assertSettledSince(synced);
            });
            System.out.println("ledger rollout: " + cost);
            assertThat(cost.path("lost").asInt(-1)).isZero();
            assertThat(lab.pods("pg"))
                    .hasSize(3)
                    .allMatch(pod ->
                            pod.getSpec().getContainers().get(0).getImage().equals("lab.local/databases:2"));

            String primary = lab.primary("pg");
            String uid = lab.uids("pg").get(primary);
            assertThat(lab.dbops("resize", "pg", "--cpu", "20m").expect(1).err())
                    .contains("argocd-controller has meanwhile given");
            assertThat(lab.uids("pg")).containsEntry(primary, uid);
            assertThat(lab.kubectl("get", "pods", "-l", "cluster-name=pg", "-o", "jsonpath={..requests.cpu}"))
                    .contains("10m")
                    .doesNotContain("20m");
        }
    }

    @ParameterizedTest
    @CsvSource({"annotation,false", "annotation,true", "label,false", "label,true"})
    void whatASyncWouldHarmIsRefusedAndTheRestLeavesItInSync(String tracking, boolean serverSide) throws IOException {
        try (LabWorker unused = worker()) {
            argo.start(tracking, serverSide, Map.of());
            deploy(annotated("dbops.dev/backup: cronjob/dump").replace("replicas: 3", "replicas: 2") + "---\n"
                    + BACKUP);
            Instant synced = argo.lastSync();
            Map<String, String> pods = lab.uids("pg");
            long generation = statefulSet().getMetadata().getGeneration();

            assertThat(lab.dbops("resize", "pg", "--cpu", "20m").expect(2).err())
                    .contains("reverted-by-owner", "Argo CD");
            assertThat(lab.dbops("stop", "pg").expect(2).err()).contains("reverted-by-owner", "would start it again");
            assertThat(statefulSet().getMetadata().getGeneration()).isEqualTo(generation);
            assertThat(lab.uids("pg")).isEqualTo(pods);

            lab.dbops("backup", "pg").expect(0);
            lab.ledger.losesNothing("pg", "restart", "pg");
            assertSettledSince(synced);
            assertThat(lab.kubectl("get", "jobs", "-o", "name")).contains("dump-");
        }
    }

    @Test
    void anOperationInGitRunsOnceAndPruningCancelsIt() throws IOException {
        try (Installed dbops = new Installed(lab)) {
            Installed.Account controller = dbops.account("argocd");
            lab.kubectl(
                    "create",
                    "rolebinding",
                    "argocd",
                    "--clusterrole=cluster-admin",
                    "--serviceaccount=" + lab.namespace + ":argocd");
            argo.start("annotation", false, controller.env());
            argo.commit("pg.yaml", PATRONI);
            Shell.eventually(() -> assertThat(lab.dbops("describe", "pg").out()).contains("3 replicas): healthy"));
            dbops.upgrade("operations.keep=1s");
            Map<String, String> before = lab.uids("pg");

            argo.commit("restart.yaml", heldRestart("once"));
            Instant synced = argo.lastSync();
            argo.awaitHealth("Suspended");
            JsonNode cost = lab.ledger.whileWriting("pg", 1, () -> {
                lab.byId("approve", lab.namespace + "/once").expect(0);
                Shell.eventually(() -> assertThat(argo.healthOf("once")).isEqualTo("Progressing"));
                Shell.eventually(() -> assertThat(argo.healthOf("once")).isEqualTo("Healthy"));
            });
            System.out.println("ledger Operation: " + cost);
            assertThat(cost.path("lost").asInt(-1)).isZero();
            assertThat(field("once", "status.phase")).isEqualTo("Succeed");
            assertThat(field("once", "status.requestedBy")).isEqualTo(controller.name());
            Map<String, String> after = lab.uids("pg");
            assertThat(after.values()).hasSize(3).doesNotContainAnyElementsOf(before.values());

            // Any change makes the worker look at it again, and it is now older than operations.keep.
            Shell.pause(Duration.ofSeconds(2));
            lab.kubectl("label", "operation", "once", "seen=yes");
            assertSettledSince(synced);

            lab.kubectl("delete", "operation", "once");
            argo.awaitSynced();
            Shell.eventually(() -> assertThat(field("once", "status.phase")).isEqualTo("Succeed"));

            argo.commit("pruned.yaml", heldRestart("pruned"));
            argo.awaitHealth("Suspended");
            argo.remove("pruned.yaml");
            JsonNode pruned =
                    lab.byId("status", lab.namespace + "/pruned", "-o", "json").json();
            assertThat(pruned.path("phase").asText()).isEqualTo("Cancelled");
            assertThat(pruned.path("cancelledBy").asText()).isEqualTo(controller.name());

            argo.commit("typo.yaml", heldRestart("typo").replace("cluster: pg", "cluster: typo"));
            argo.awaitHealth("Degraded");
            assertThat(lab.uids("pg")).isEqualTo(after);
        }
    }

    private LabWorker worker(String... flags) {
        return new LabWorker(Lab.DBOPS, lab.namespace, Map.of(), flags);
    }

    private void deploy(String source) {
        argo.commit("pg.yaml", source);
        argo.awaitHealth("Healthy");
        lab.awaitHealthy("pg");
    }

    private void assertSettledSince(Instant sync) {
        argo.awaitSynced();
        argo.awaitHealth("Healthy");
        assertThat(argo.lastSync()).as("the last sync").isEqualTo(sync);
    }

    private StatefulSet statefulSet() {
        return Lab.API
                .apps()
                .statefulSets()
                .inNamespace(lab.namespace)
                .withName("pg")
                .require();
    }

    private String field(String operation, String path) {
        return lab.kubectl("get", "operation", operation, "-o", "jsonpath={." + path + "}");
    }

    private static String annotated(String annotation) {
        return PATRONI.replace(
                "metadata: {name: pg, labels:", "metadata: {name: pg, annotations: {" + annotation + "}, labels:");
    }

    private static String heldRestart(String name) {
        return """
                apiVersion: dbops.dev/v1alpha1
                kind: Operation
                metadata: {name: %s}
                spec: {type: Restart, cluster: pg, options: {holds: {approval: start}}}
                """.formatted(name);
    }
}
