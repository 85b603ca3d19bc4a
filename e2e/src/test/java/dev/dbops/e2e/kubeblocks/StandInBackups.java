package dev.dbops.e2e.kubeblocks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;

/** Backs the cluster shop up, and plays KubeBlocks' controller of Backups. */
record StandInBackups(Lab lab, Store store) {
    private static final String BACKUPS = "backups.dataprotection.kubeblocks.io";
    private static final String POLICY = """
            apiVersion: dataprotection.kubeblocks.io/v1alpha1
            kind: BackupPolicy
            metadata:
              name: %s
              labels: {app.kubernetes.io/instance: shop}
              annotations: {dataprotection.kubeblocks.io/is-default-policy: "%s"}
            spec:
              target: {podSelector: {matchLabels: {app.kubernetes.io/instance: shop}}}
              backupMethods: [{name: dump, actionSetName: dump}, {name: log, actionSetName: log}]
            ---
            """;

    void tryOut() {
        lab.apply(POLICY.formatted("shop-db", true) + POLICY.formatted("shop-copy", false) + """
                apiVersion: dataprotection.kubeblocks.io/v1alpha1
                kind: Backup
                metadata: {name: log, labels: {app.kubernetes.io/instance: shop, dataprotection.kubeblocks.io/backup-type: Continuous}}
                spec: {backupPolicyName: shop-db, backupMethod: log}
                """);
        report("log", "{\"phase\": \"Running\"}");
        configure("{\"method\": \"tape\"}");
        assertThat(lab.dbops("backup", "shop").expect(2).err()).contains("backuppolicy/shop-db/dump");

        configure("{\"method\": \"dump\", \"retentionPeriod\": \"3d\"}");
        String id = lab.detach("backup", "shop");
        String name = awaited(id);
        assertThat(spec(name)).isEqualTo("shop-db dump 3d");
        report(name, "{\"phase\": \"Running\"}");

        lab.kubectl("annotate", "clusters.apps.kubeblocks.io", "shop", "dbops.dev/backup=backuppolicy/shop-copy/dump");
        String second = lab.detach("backup", "shop");
        Shell.eventually(() -> assertThat(lab.status(second).message()).contains(name + " is still running"));
        report(name, "{\"phase\": \"Completed\"}");
        assertThat(lab.byId("watch", id).expect(0).out()).contains("Backup " + name + " completed");
        assertThat(spec(awaited(second))).isEqualTo("shop-copy dump 3d");
        report(awaited(second), "{\"phase\": \"Failed\", \"failureReason\": \"no default BackupRepo found\"}");
        assertThat(lab.byId("watch", second).expect(1).out()).contains("failed: no default BackupRepo found");
    }

    private void configure(String backup) {
        lab.kubectl(
                "patch",
                "clusters.apps.kubeblocks.io",
                "shop",
                "--type=merge",
                "-p",
                "{\"spec\": {\"backup\": " + backup + "}}");
        JsonNode cluster = store.get(store.cluster());
        store.setStatus(
                store.cluster(),
                cluster,
                Store.yaml("{observedGeneration: %s, phase: Running, components: {db: {phase: Running}}}"
                        .formatted(cluster.at("/metadata/generation"))));
    }

    private String awaited(String id) {
        Shell.eventually(() -> assertThat(lab.status(id).message()).endsWith("has not been started by its operator"));
        return lab.status(id).message().replaceAll(".*Backup (\\S+) has not.*", "$1");
    }

    private String spec(String name) {
        return lab.kubectl(
                "get",
                BACKUPS,
                name,
                "-o",
                "jsonpath={.spec.backupPolicyName} {.spec.backupMethod} {.spec.retentionPeriod}");
    }

    private void report(String name, String status) {
        lab.kubectl(
                "patch", BACKUPS, name, "--subresource=status", "--type=merge", "-p", "{\"status\": " + status + "}");
    }
}
