package dev.dbops.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.cloudnativepg.RealOperator;
import org.junit.jupiter.api.Test;

/** The real operator, with Barman and an S3 server. */
class CloudNativePgRestoreTest {
    private static final String S3 = """
            apiVersion: v1
            kind: Secret
            metadata: {name: s3}
            stringData: {key: lab-only, region: us-east-1}
            ---
            apiVersion: v1
            kind: Service
            metadata: {name: s3}
            spec: {selector: {app: s3}, ports: [{port: 8333}]}
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: s3, labels: {app: s3}}
            spec:
              terminationGracePeriodSeconds: 1
              enableServiceLinks: false # it would take S3_PORT for a flag
              containers:
                - name: s3
                  image: lab.local/barman:2
                  command: [weed, server, -s3, -dir=/tmp, -ip=127.0.0.1, -ip.bind=0.0.0.0, -master.volumeSizeLimitMB=64, -volume.max=100]
                  env: [{name: AWS_ACCESS_KEY_ID, value: lab-only}, {name: AWS_SECRET_ACCESS_KEY, value: lab-only}]
                  readinessProbe: {tcpSocket: {port: 8333}, periodSeconds: 1}
            """;
    private static final String SPEC = """
              instances: 1
              backup:
                barmanObjectStore:
                  destinationPath: s3://backups/
                  endpointURL: http://s3:8333
                  data: {immediateCheckpoint: true}
                  s3Credentials: {accessKeyId: {name: s3, key: key}, secretAccessKey: {name: s3, key: key}, region: {name: s3, key: region}}
            """;

    @Test
    void aDroppedTableIsReadBackFromAPointInTimeAndABackupPassesTheDrill() {
        RealOperator.subject(1);
        Lab.needImage("barman");
        try (Lab lab = new Lab()) {
            lab.apply(S3);
            lab.kubectl("wait", "--for=condition=Ready", "--timeout=1m", "pod/s3");
            lab.apply(RealOperator.withoutPooler(SPEC)
                    .replace("postgresql:17.1", "barman:15.1")
                    .replace("postgresUID: 103", "postgresUID: " + lab.exec("s3", "id -u postgres"))
                    .replace("postgresGID: 105", "postgresGID: " + lab.exec("s3", "id -g postgres")));
            RealOperator.awaitReady(lab);
            sql(
                    lab,
                    "pg-1",
                    "create table orders (id int primary key); insert into orders select generate_series(1, 1000)");
            lab.kubectl("create", "role", "shop", "--verb=get", "--resource=configmaps");
            assertThat(lab.dbops("restore", "pg", "--to", "shop").expect(2).err())
                    .contains("Role shop already exists");
            lab.ledger.addFlags("--host", "pg-rw");

            Backups.undisturbed(lab, "pg", () -> {
                lab.dbops("backup", "pg", "--verify").expect(0);
                Shell.eventually(() -> assertThat(Backups.copies(lab)).isEmpty());
                sql(lab, "pg-1", "insert into orders values (1001)");
                String time = sql(lab, "pg-1", "select now()");
                sql(lab, "pg-1", "drop table orders");
                String id = lab.detach("restore", "pg", "--to", "new", "--time", time);
                Shell.eventually(() -> assertThat(lab.byId("status", id).out()).contains("has archived no WAL since"));
                sql(lab, "pg-1", "select pg_switch_wal()");
                lab.byId("watch", id).expect(0);
                assertThat(lab.status(id).restored().host()).startsWith("new-rw.");
            });

            assertThat(sql(
                            lab,
                            "new-1",
                            "select count(*), current_setting('max_logical_replication_workers') from orders"))
                    .isEqualTo("1001|0");
            sql(lab, "new-1", "select pg_switch_wal()");
            assertThat(lab.exec("s3", "echo 'fs.tree /buckets/backups' | weed shell"))
                    .contains("00000001000000000000000")
                    .doesNotContain("00000002.history", "00000002000000");
            assertThat(lab.dbops("restore", "pg", "--to", "too-early", "--time", "2020-01-01")
                            .expect(2)
                            .err())
                    .contains("before the end of the oldest backup");
            lab.exec("s3", "echo 'fs.rm -r /buckets/backups/pg/base' | weed shell");
            assertThat(lab.dbops("restore", "pg", "--to", "too-late").expect(1).err())
                    .contains("does not start", "no target backup found");
            assertThat(lab.kubectl("get", "clusters.postgresql.cnpg.io,pvc,pods", "-o", "name"))
                    .doesNotContain("too-");
        }
    }

    private static String sql(Lab lab, String pod, String statement) {
        return lab.kubectl("exec", pod, "-c", "postgres", "--", "psql", "-h", "/controller/run", "-XqAtc", statement);
    }
}
