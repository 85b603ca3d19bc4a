package dev.dbops.e2e.charts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One server in a Deployment with the default strategy, started by the official image's entry point, with no file mounted. */
class OfficialImagesTest {
    private static final String MANIFEST = """
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: db}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
            ---
            {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app.kubernetes.io/instance: db}, ports: [{port: %4$d}]}}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: db}
            spec:
              selector: {matchLabels: {app.kubernetes.io/instance: db}}
              template:
                metadata: {labels: {app.kubernetes.io/instance: db}}
                spec:
                  containers:
                    - {name: db, image: "lab.local/official/%1$s:1", env: [{name: %2$s, value: lab-only-password}], volumeMounts: [{name: data, mountPath: %3$s}]}
                  volumes: [{name: data, persistentVolumeClaim: {claimName: db}}]
            """;

    @ParameterizedTest
    @CsvSource({
        "postgres, POSTGRES_PASSWORD, /var/lib/postgresql/data, 5432, pg, 15., shared_buffers=48MB, 0",
        "mysql, MYSQL_ROOT_PASSWORD, /var/lib/mysql, 3306, mysql, 8.4., performance_schema_digests_size=500, 0",
        "mariadb, MARIADB_ROOT_PASSWORD, /var/lib/mysql, 3306, mysql, 10.11., max_connections=180, 2"
    })
    void isRecognisedRestartedAndReconfigured(
            String image,
            String password,
            String data,
            int port,
            String client,
            String version,
            String setting,
            int exit) {
        Chart.fetched("official-images");
        try (Lab lab = new Lab().with("db", MANIFEST.formatted(image, password, data, port))) {
            lab.ledger.addFlags("--fixed", "--host", "db");
            // With no probe, the pod is Ready before the entry point has set root's password.
            Shell.eventually(() ->
                    assertThat(lab.describe("db").components().get(0).version()).startsWith(version));
            lab.awaitHealthy("db");

            lab.ledger.losesNothing(client, "restart", "db");
            assertThat(lab.dbops("reconfigure", "db", "--set", setting)
                            .expect(exit)
                            .all())
                    .contains(exit == 0 ? "the primary was down for" : "mount a configuration file");
        }
    }
}
