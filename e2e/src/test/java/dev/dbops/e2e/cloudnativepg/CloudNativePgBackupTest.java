package dev.dbops.e2e.cloudnativepg;

import static dev.dbops.e2e.cloudnativepg.RealOperator.PSQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import org.junit.jupiter.api.Test;

/** The real operator and its instance manager. The lab has no object store, so scripts play Barman's programs. */
class CloudNativePgBackupTest {
    private static final String BARMAN = """
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: barman}
            data:
              barman-cloud-check-wal-archive: "#!/bin/sh\\n"
              barman-cloud-wal-archive: |
                #!/bin/sh
                while [ -e /controller/hanging ]; do sleep 1; done
                [ ! -e /controller/unreachable ]
              barman-cloud-backup: |
                #!/bin/sh
                while [ -e /controller/slow ]; do sleep 1; done
                [ ! -e /controller/full ]
              barman-cloud-backup-show: |
                #!/bin/sh
                end=$(psql -h /controller/run -XqAtc "select case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_lsn() end")
                echo '{"cloud": {"end_xlog": "'$end'", "backup_id": "20260101T000000", "begin_time": "Thu Jan  1 00:00:00 2026", "end_time": "Thu Jan  1 00:00:01 2026"}}'
              barman-cloud-backup-list: |
                #!/bin/sh
                # The operator deletes a Backup that is not listed.
                barman-cloud-backup-show | sed 's/"cloud": \\(.*\\)}/"backups_list": [\\1]}/'
            ---
            """;
    private static final String NEW_SEGMENT = PSQL + "'insert into orders values (2)' -c 'select pg_switch_wal()'";
    private static final String SPEC = """
              instances: 1
              env: [{name: PATH, value: "/projected:/usr/lib/postgresql/17/bin:/usr/bin:/bin"}]
              projectedVolumeTemplate: {defaultMode: 0555, sources: [{configMap: {name: barman}}]}
              backup: {barmanObjectStore: {destinationPath: "s3://backups/", s3Credentials: {inheritFromIAMRole: true}}}
            """;

    @Test
    void aBackupCompletesFailsOrIsWaitedFor() {
        RealOperator.subject(1);
        try (Lab lab = new Lab()) {
            lab.apply(BARMAN + RealOperator.withoutPooler(SPEC));
            lab.kubectl("wait", "--for=condition=Ready", "--timeout=5m", RealOperator.CLUSTER);

            String name = lab.dbops("backup", "pg", "-o", "json")
                    .expect(0)
                    .json()
                    .at("/steps/0/message")
                    .asText()
                    .split(" ", -1)[1];
            assertThat(backup(lab, name, "{.status.phase} {.spec.method}")).isEqualTo("completed barmanObjectStore");

            lab.exec("pg-1", "touch /controller/slow /controller/full");
            String slow = lab.detach("backup", "pg");
            Shell.eventually(() -> assertThat(lab.status(slow).message()).containsPattern("phase (started|running)"));
            assertThat(lab.dbops("stop", "pg", "--timeout", "10s").expect(1).err())
                    .contains("for the backup Backup pg-", "changed nothing");
            lab.exec("pg-1", "rm /controller/slow");
            assertThat(lab.byId("watch", slow).expect(1).out())
                    .containsPattern("Backup pg-\\S+ failed: .*exit status 1");

            lab.apply("""
                    apiVersion: postgresql.cnpg.io/v1
                    kind: ScheduledBackup
                    metadata: {name: nightly}
                    spec: {schedule: "0 0 3 * * *", suspend: true, cluster: {name: pg}, target: primary}
                    """);
            lab.exec("pg-1", "rm /controller/full");
            name = lab.dbops("backup", "pg", "-o", "json")
                    .expect(0)
                    .json()
                    .at("/steps/0/message")
                    .asText()
                    .split(" ", -1)[1];
            assertThat(backup(lab, name, "{.status.phase} {.spec.target}")).isEqualTo("completed primary");
            assertThat(lab.audit.writes()).hasSize(3).allMatch(write -> write.startsWith("create backups"));
        }
    }

    @Test
    void walArchivingThatLagsIsAwaitedAndOneThatFailsIsRefusedOrFailsTheOperation() {
        RealOperator.subject(2);
        try (Lab lab = new Lab()) {
            lab.apply(BARMAN + RealOperator.withoutPooler(SPEC.replace("instances: 1", "instances: 2")));
            RealOperator.awaitReady(lab);

            lab.exec("pg-1", "touch /controller/hanging; " + PSQL + "'create table orders as select 1'");
            String backup = lab.detach("backup", "pg");
            Shell.eventually(() -> assertThat(lab.status(backup).message()).contains("its last WAL segment"));
            lab.exec("pg-1", "rm /controller/hanging");
            lab.byId("watch", backup).expect(0);
            assertThat(lab.exec("pg-1", "ls $PGDATA/pg_wal/archive_status")).doesNotContain(".ready");

            lab.exec("pg-1", "touch /controller/unreachable; " + NEW_SEGMENT);
            Shell.eventually(
                    () -> assertThat(lab.dbops("switchover", "pg", "--dry-run").all())
                            .contains("not-replicated: pg-1 fails to archive"));
            assertThat(lab.dbops("reconfigure", "pg", "--set", "work_mem=5MB", "--backup-first")
                            .expect(2)
                            .err())
                    .contains("a backup could not be restored: pg-1 fails to archive");
            lab.exec("pg-1", "rm /controller/unreachable; " + NEW_SEGMENT);
            Shell.eventually(() -> lab.dbops("switchover", "pg", "--dry-run").expect(0));

            lab.dbops("switchover", "pg").expect(0);
            lab.exec("pg-1", "touch /controller/unreachable");
            assertThat(lab.dbops("switchover", "pg", "--member-timeout", "90s")
                            .expect(1)
                            .all())
                    .contains("WAL archiving worked before");
        }
    }

    private static String backup(Lab lab, String name, String fields) {
        return lab.kubectl("get", "backups.postgresql.cnpg.io", name, "-o", "jsonpath=" + fields);
    }
}
