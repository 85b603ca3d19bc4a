package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.ChartWorker;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.cloudnativepg.RealOperator;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Skipped unless the real operator runs in the lab. */
class IntoCloudNativePgTest {
    private static final String CLUSTER = """
            apiVersion: v1
            kind: Secret
            metadata: {name: new-app}
            type: kubernetes.io/basic-auth
            stringData: {username: app, password: another-password}
            ---
            apiVersion: postgresql.cnpg.io/v1
            kind: Cluster
            metadata: {name: new}
            spec:
              instances: 2
              imageName: lab.local/postgresql:17.1
              postgresUID: 103
              postgresGID: 105
              bootstrap: {initdb: {secret: {name: new-app}}}
              probes: {readiness: {periodSeconds: 2}, startup: {periodSeconds: 2}}
              storage: {size: 1Gi, storageClass: ""}
            """;

    @Test
    void aStandaloneServerMovesIntoCloudNativePgAndBackWithOnlyTheChartsRights() throws IOException {
        RealOperator.subject(2);
        try (Migrating pg = Migrating.standalone(new Lab()).withTraps();
                ChartWorker worker = new ChartWorker(pg.lab, "cloudnativepg")) {
            pg.lab.apply(CLUSTER);
            Shell.eventually(() -> assertThat(pg.lab.kubectl(
                            "get", "clusters.postgresql.cnpg.io/new", "-o", "jsonpath={.status.readyInstances}"))
                    .isEqualTo("2"));
            pg.lab.awaitHealthy("new");
            assertThat(pg.lab
                            .dbops("migrate", "pg", "--to", "new", "--dry-run")
                            .expect(2)
                            .err())
                    .contains("the deployment of new gives that role another password");
            pg.lab.apply(CLUSTER.replace(
                    "another-password",
                    "'" + pg.sql("pg", "postgres", "select rolpassword from pg_authid where rolname = 'app'") + "'"));

            new Shoppers(pg).during(() -> {
                JsonNode moved = pg.run(0, "migrate", "pg", "--to", "new");
                assertThat(pg.servedBy()).isEqualTo("17");
                Traps.assertCarried(pg, "new");
                JsonNode back = pg.undo(moved);
                assertThat(pg.servedBy()).isEqualTo("15");
                pg.undo(back);
                pg.run(0, "migrate", "pg", "--finish");
            });

            assertThat(pg.everything("new")).doesNotContain("dbops");
            pg.run(0, "switchover", "new", "--require-pooler-hold");
            Shell.eventually(() -> assertThat(
                            pg.lab.exec(
                                    "client",
                                    "PGPASSWORD=app-only-password psql -h pg-primary -U app shop -Atc 'select pg_is_in_recovery()'"))
                    .isEqualTo("f"));
        }
    }
}
