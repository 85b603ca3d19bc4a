package dev.dbops.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.operation.Phase;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What dbops makes of a backup Job that exits with 0. */
class BackupJobTest {
    @Test
    void aNameIsNeverUsedTwiceAndABackupThatWroteNothingFailsTheDrill() {
        try (Lab lab = PostgresRestoreTest.standalone(new Lab())) {
            Backups.psql(lab, "deployment/pg", "shop", "create sequence tickets");
            String first = Backups.take(lab, "pg");
            lab.kubectl("delete", "jobs", "--all");
            assertThat(Backups.take(lab, "pg")).isNotEqualTo(first);

            Backups.psql(lab, "deployment/pg", "shop", "select nextval('tickets')");
            lab.kubectl(
                    "create", "cronjob", "idle", "--image=lab.local/busybox:1", "--schedule=0 0 1 1 *", "--", "true");
            lab.kubectl("annotate", "--overwrite", "deployment/pg", "dbops.dev/backup=cronjob/idle");
            assertThat(lab.dbops("backup", "pg", "--verify").expect(1).err())
                    .contains("older than the backup", "shop.public.tickets");
        }
    }

    @Test
    void itsToolsErrorFailsItAndABackupElsewhereIsWaitedFor() {
        try (Lab lab = PostgresRestoreTest.standalone(new Lab())) {
            Backups.setScript(lab, "pg-dump", "pg_dump shpo | gzip >/dumps/$JOB.gz; seq 1000");
            Map<String, String> pods = lab.uids("pg");
            assertThat(lab.dbops("restart", "pg", "--backup-first").expect(1).err())
                    .contains("exited with 0, but its log has an error", "database \"shpo\" does not exist");
            assertThat(lab.uids("pg")).isEqualTo(pods);
            assertThat(lab.describe("pg").backups().lastBackupAt()).isNull();

            Backups.setScript(lab, "pg-dump", "echo velero backup create $JOB");
            assertThat(lab.dbops("backup", "pg").expect(2).err()).contains("dbops.dev/backup-wait");

            lab.kubectl("annotate", "cronjob/pg-dump", "dbops.dev/backup-wait=cronjob/pg-restore");
            Backups.setScript(
                    lab,
                    "pg-restore",
                    "until psql -h pg-primary -c \"table \\\"$DBOPS_BACKUP\\\"\" shop 2>/dev/null; do sleep 1; done");
            String id = lab.detach("backup", "pg");
            Shell.eventually(
                    () -> assertThat(lab.kubectl("get", "jobs", "-o", "name")).contains("-w"));
            assertThat(lab.status(id).phase()).isEqualTo(Phase.RUNNING);
            String waiter = lab.kubectl("get", "jobs", "-o", "name")
                    .lines()
                    .filter(job -> job.endsWith("-w"))
                    .findFirst()
                    .orElseThrow();
            Backups.psql(lab, "deployment/pg", "shop", "create table \"" + waiter.replaceAll(".*/|-w$", "") + "\" ()");
            lab.byId("watch", id).expect(0);
            assertThat(lab.describe("pg").backups().lastBackupAt()).isNotNull();
        }
    }
}
