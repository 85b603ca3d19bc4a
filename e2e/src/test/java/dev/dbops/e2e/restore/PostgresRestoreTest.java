package dev.dbops.e2e.restore;

import static dev.dbops.e2e.restore.Backups.psql;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PostgresRestoreTest {
    private static final String ORDERS =
            "create table orders (id int primary key, note text); insert into orders select i, md5(i::text) from generate_series(1, 5000) i";

    /** The lab's standalone server, archiving its WAL to a second PVC. */
    static Lab standalone(Lab lab) {
        lab.with(
                "pg",
                Lab.manifest("postgres")
                                .replace("-h '*'", "-h '*' -c archive_mode=on -c archive_command='cp %p /archive/%f'")
                                .replace("volumeMounts: [", "volumeMounts: [{name: archive, mountPath: /archive}, ")
                                .replace(
                                        "volumes: [",
                                        "volumes: [{name: archive, persistentVolumeClaim: {claimName: archive}}, ")
                        + "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: archive}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n");
        Backups.addPgDump(lab, "deployment/pg");
        psql(lab, "deployment/pg", "postgres", "create database shop");
        psql(lab, "deployment/pg", "shop", ORDERS);
        return lab;
    }

    @Test
    void aDroppedTableIsReadBackWhileTheStandaloneSourceIsStopped() {
        try (Lab lab = standalone(new Lab())) {
            psql(
                    lab,
                    "deployment/pg",
                    "shop",
                    "create subscription feed connection 'host=pg-primary' publication p with (connect = false)");
            String backup = Backups.take(lab, "pg");
            psql(lab, "deployment/pg", "shop", "drop table orders");
            lab.dbops("stop", "pg").expect(0);

            Shell.Result restored = lab.dbops("restore", "pg", "--to", "new", "--backup", backup)
                    .expect(0);

            assertThat(restored.out())
                    .contains(
                            "connect to new-primary." + lab.namespace + ".svc:5432",
                            "kind: \"Deployment\"",
                            "name: \"new-archive\"");
            assertThat(psql(lab, "deployment/new", "shop", "select count(*) from orders"))
                    .isEqualTo("5000");
            assertThat(
                            psql(
                                    lab,
                                    "deployment/new",
                                    "shop",
                                    "select current_setting('archive_mode'), current_setting('max_logical_replication_workers'), subenabled, subslotname from pg_subscription"))
                    .isEqualTo("off|0|f|");
            assertThat(lab.exec("deployment/new", "getent hosts pg-primary." + lab.namespace + ".svc"))
                    .startsWith("127.0.0.1");
            assertThat(lab.kubectl("get", "endpoints/pg-primary", "-o", "jsonpath={.subsets}"))
                    .isEmpty();
            assertThat(lab.dbops("restore", "pg", "--to", "new").expect(2).err())
                    .contains("there is already a cluster");

            // The printed manifests are the cluster: applying them replaces no pod.
            String pod = lab.kubectl("get", "pods", "-l", "dbops.dev/cluster=new", "-o", "name");
            lab.apply(restored.out().substring(restored.out().indexOf("---")));
            assertThat(lab.kubectl("get", "replicasets", "-l", "dbops.dev/cluster=new", "-o", "name")
                            .lines())
                    .hasSize(1);
            assertThat(lab.kubectl("get", "pods", "-l", "dbops.dev/cluster=new", "-o", "name"))
                    .isEqualTo(pod);
        }
    }

    @Test
    void aPatroniClusterIsRestoredAndDrilledBesideItsWritingSource() {
        try (Lab lab = new Lab().with("pg", Lab.manifest("patroni").replace("replicas: 3", "replicas: 2"))) {
            Backups.addPgDump(lab, "statefulset/pg");
            lab.exec(
                    "pg-0",
                    "curl -fsS -X PATCH -d '{\"synchronous_mode\": true, \"synchronous_mode_strict\": true, \"postgresql\": {\"parameters\": {\"work_mem\": \"7MB\"}}}' localhost:8008/config");
            psql(lab, "pg-0", "postgres", ORDERS);
            Map<String, String> pods = lab.uids("pg");

            Backups.undisturbed(lab, "pg", () -> {
                JsonNode drill = lab.dbops("backup", "pg", "--verify", "-o", "json")
                        .expect(0)
                        .json();
                assertThat(drill.at("/restored/restoreSeconds").asDouble()).isPositive();
                assertThat(drill.at("/restored/dataAgeSeconds").asLong()).isPositive();
                assertThat(Backups.copies(lab)).isEmpty();
                psql(lab, "pg-0", "postgres", "drop table orders");

                JsonNode restored = lab.dbops("restore", "pg", "--to", "new", "-o", "json")
                        .expect(0)
                        .json();
                assertThat(restored.at("/restored/host").asText()).startsWith("new-primary.");
            });

            assertThat(psql(
                            lab,
                            "new-1",
                            "postgres",
                            "select count(*), pg_is_in_recovery(), current_setting('work_mem') from orders"))
                    .isEqualTo("5000|t|7MB");
            assertThat(psql(
                            lab,
                            "pg-0",
                            "postgres",
                            "select to_regclass('orders'), array_agg(application_name) from pg_stat_replication"))
                    .isEqualTo("|{pg-1}");
            assertThat(lab.uids("pg")).isEqualTo(pods);
            assertThat(lab.dbops("describe", "pg").expect(0).out())
                    .containsPattern("Last backup: \\w+ ago. Last drill that passed: \\w+ ago");
            lab.dbops("switchover", "new").expect(0);
        }
    }

    @Test
    void anEmptyATruncatedAndAWrongDumpEachFailTheDrill() {
        try (Lab lab = standalone(new Lab())) {
            Backups.setScript(lab, "pg-restore", "psql -q -h $DBOPS_TARGET_HOST -f /dumps/$DBOPS_BACKUP postgres");
            Map.of(
                            "true >/dumps/$JOB",
                            "lacks the databases shop",
                            "pg_dump -C shop | head -n 2000 >/dumps/$JOB",
                            "lacks rows in shop.public.orders",
                            "pg_dump -C postgres | grep -v '^CREATE DATABASE' >/dumps/$JOB",
                            "lacks the databases shop")
                    .forEach((script, problem) -> {
                        Backups.setScript(lab, "pg-dump", script);
                        assertThat(lab.dbops("backup", "pg", "--verify")
                                        .expect(1)
                                        .err())
                                .contains(problem);
                        assertThat(Backups.copies(lab)).isEmpty();
                    });
            assertThat(lab.describe("pg").backups().lastDrillAt()).isNull();
        }
    }

    @Test
    void aRestoreJobThatNamesTheSourceCannotReachIt() {
        try (Lab lab = standalone(new Lab())) {
            Backups.setScript(lab, "pg-restore", "psql -h pg-primary -c 'drop table orders' shop");

            assertThat(lab.dbops("restore", "pg", "--to", "new").expect(1).err())
                    .contains("the restore Job failed", "Connection refused");

            assertThat(psql(lab, "deployment/pg", "shop", "select count(*) from orders"))
                    .isEqualTo("5000");
            assertThat(Backups.copies(lab)).isEmpty();
        }
    }

    @Test
    void theUsersOwnCheckAndADamagedIndexFailTheDrill() {
        try (Lab lab = standalone(new Lab())) {
            String backup = Backups.take(lab, "pg");
            lab.apply(lab.kubectl("get", "cronjob/pg-restore", "-o", "json")
                    .replace("\"name\": \"pg-restore\"", "\"name\": \"check\"")
                    .replaceAll("\"(uid|resourceVersion)\": \"[^\"]*\",?", "\"labels\": null,")
                    .replaceAll(",\\s*}", "}"));
            Backups.setScript(
                    lab, "check", "test $(psql -h $DBOPS_TARGET_HOST -Atc 'select count(*) from orders' shop) = 4999");
            lab.kubectl("annotate", "deployment/pg", "dbops.dev/verify=cronjob/check");
            assertThat(lab.dbops("backup", "pg", "--verify", "--backup", backup)
                            .expect(1)
                            .err())
                    .contains("the verify Job failed");

            // Rows that were added while the index was not being maintained.
            Backups.setScript(lab, "pg-restore", """
                    export PGHOST=$DBOPS_TARGET_HOST
                    echo loading $DBOPS_BACKUP
                    createdb shop
                    psql shop -c "create table orders (id int primary key)" -c "update pg_index set indisready = false where indrelid = 'orders'::regclass" \\
                      -c "insert into orders select generate_series(1, 5000)" -c "update pg_index set indisready = true where indrelid = 'orders'::regclass"
                    """);
            assertThat(lab.dbops("backup", "pg", "--verify", "--backup", backup)
                            .expect(1)
                            .err())
                    .contains("amcheck finds damage in the indexes orders_pkey");
        }
    }

    @Test
    void aBackupOfAFencedServerIsRestoredWithoutItsFence() throws IOException {
        try (Lab lab = standalone(new Lab())) {
            psql(lab, "deployment/pg", "postgres", "create role dbops_migrate_apply; create role dbops_migrate_fence");
            String install = Files.readString(Shell.ROOT.resolve(
                    "activities/src/main/resources/dev/dbops/engine/postgres/migration/install.sql"));
            Shell.run(
                            Map.of(),
                            install + "select dbops_migrate.guard('orders');",
                            List.of(
                                    "kubectl",
                                    "-n",
                                    lab.namespace,
                                    "exec",
                                    "-i",
                                    "deployment/pg",
                                    "--",
                                    "env",
                                    "PGAPPNAME=dbops-migrate",
                                    "psql",
                                    "-h",
                                    "/tmp",
                                    "-U",
                                    "postgres",
                                    "-v",
                                    "ON_ERROR_STOP=1",
                                    "shop"))
                    .expect(0);
            Backups.take(lab, "pg");

            lab.dbops("restore", "pg", "--to", "new").expect(0);

            psql(lab, "deployment/new", "shop", "insert into orders values (0); create table more ()");
            assertThat(psql(lab, "deployment/new", "shop", "select count(*) from pg_roles where rolname like 'dbops%'"))
                    .isEqualTo("0");
        }
    }
}
