package dev.dbops.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.ChartWorker;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** A worker with only the chart's rights. */
class RestoreRightsTest {
    @Test
    void copiesAreOptInAndARetainedVolumeIsNotLeftBehind() throws IOException {
        try (Lab lab = new Lab()) {
            String storageClass =
                    "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: lab.local/disk, reclaimPolicy: Retain}\n---\n"
                            .formatted(lab.namespace);
            lab.with(
                    "pg",
                    storageClass
                            + Lab.manifest("patroni")
                                    .replace("replicas: 3", "replicas: 1")
                                    .replace(
                                            "spec: {accessModes:",
                                            "spec: {storageClassName: " + lab.namespace + ", accessModes:"));
            Backups.addPgDump(lab, "statefulset/pg");
            try (ChartWorker unused = new ChartWorker(lab, List.of("rbac.nodes=false"))) {
                assertThat(lab.dbops("restore", "pg", "--to", "new").expect(2).err())
                        .contains("set the chart's value copies.enabled");
            }
            try (ChartWorker unused = new ChartWorker(lab, "copies")) {
                assertThat(lab.dbops("backup", "pg", "--verify").expect(2).err())
                        .contains("copies.retainedVolumes");
            }
            try (ChartWorker unused =
                    new ChartWorker(lab, List.of("copies.enabled=true", "copies.retainedVolumes=true"))) {
                String id = lab.detach("backup", "pg", "--verify");
                lab.awaitStep(id, "create");
                AtomicReference<String> volume = new AtomicReference<>();
                Shell.eventually(() -> {
                    volume.set("pv/"
                            + lab.kubectl(
                                    "get",
                                    "pvc",
                                    "-l",
                                    "dbops.dev/copy",
                                    "-o",
                                    "jsonpath={.items[*].spec.volumeName}"));
                    assertThat(volume.get()).startsWith("pv/pvc-");
                });
                // The lab's provisioner does not sign its volumes.
                lab.kubectl("annotate", volume.get(), "pv.kubernetes.io/provisioned-by=lab.local/disk");
                lab.byId("watch", id).expect(0);

                assertThat(lab.kubectl("get", volume.get(), "-o", "jsonpath={.spec.persistentVolumeReclaimPolicy}"))
                        .isEqualTo("Delete");
                assertThat(Backups.copies(lab)).isEmpty();
                assertThat(lab.inProcess(List.of("doctor")).expect(0).out()).contains("ok      permissions");
            } finally {
                lab.kubectl("delete", "storageclass", lab.namespace);
            }
        }
    }

    @Test
    void theMetricsGiveTheAges() {
        try (LabWorker worker = new LabWorker(Map.of(), "--listen", "127.0.0.1:0");
                Lab lab = PostgresRestoreTest.standalone(new Lab(worker))) {
            Backups.take(lab, "pg");
            String port = worker.logText().replaceAll("(?s).*metrics on port (\\d+).*", "$1");

            String labels = "\\{database=\"pg\",database_namespace=\"" + lab.namespace + "\"} ";
            Shell.eventually(() -> assertThat(Shell.run("curl", "-fsS", "http://127.0.0.1:" + port + "/metrics")
                            .out())
                    .containsPattern("dbops_backup_age_seconds" + labels + "\\d")
                    .containsPattern("dbops_drill_age_seconds" + labels + "\\+Inf"));
            assertThat(lab.dbops("clusters").expect(0).out()).containsPattern("\\d+s +never");
        }
    }
}
