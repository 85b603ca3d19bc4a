package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.regex.Matcher;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real pg_dump CronJob, beside a real PostgreSQL. */
class BackupTest {
    private static final String CRON_JOB = Lab.manifest("pg-dump");
    private static final String DIGEST = "select count(*), md5(string_agg(note, '' order by id)) from orders";

    private static Lab lab;
    private static Postgres postgres;

    @BeforeAll
    static void deploy() {
        lab = new Lab().with("pg", Lab.manifest("patroni").replace("replicas: 3", "replicas: 2"));
        postgres = new Postgres(lab);
        lab.kubectl("annotate", "statefulset", "pg", "dbops.dev/backup=cronjob/pg-dump");
    }

    @AfterAll
    static void remove() {
        lab.close();
    }

    @Test
    @Tag("core")
    void theDumpThatTheResultNamesCanBeRestored() {
        lab.apply(CRON_JOB);
        String primary = lab.primary("pg");
        postgres.sql(
                primary,
                "create table orders as select id, md5(random()::text) as note from generate_series(1, 50000) id");
        String before = postgres.sql(primary, DIGEST);

        String result = lab.dbops("backup", "pg", "-o", "json")
                .expect(0)
                .json()
                .at("/steps/0/message")
                .asText();
        postgres.sql(primary, "drop table orders");

        assertThat(result).matches("Job pg-dump-\\S+ completed; dbops has not restored it");
        lab.apply(running("pg_restore -e -h pg-primary -U postgres -d postgres -t orders /dumps/"
                        + result.split(" ", -1)[1] + ".dump")
                .replace("{name: pg-dump}", "{name: pg-restore}"));
        lab.kubectl("create", "job", "restore", "--from=cronjob/pg-restore");
        Shell.eventually(() ->
                assertThat(postgres.sql(primary, DIGEST)).isEqualTo(before).startsWith("50000|"));
    }

    @Test
    @Tag("core")
    void anUpgradeWhoseBackupFailsChangesNothing() {
        lab.apply(running("echo using $PGPASSWORD; pg_dump -h pg-primary -U postgres no_such_database"));
        Map<String, String> pods = lab.uids("pg");
        AuditLog audit = lab.audit.fromNow();

        JsonNode ledger = lab.ledger.whileWriting(
                "pg",
                1,
                () -> assertThat(lab.dbops("upgrade", "pg", "--image", "lab.local/databases:2", "--backup-first")
                                .expect(1)
                                .err())
                        .contains("database \"no_such_database\" does not exist", "kubectl logs")
                        .doesNotContain("lab-only-password"));

        System.out.println("ledger: " + ledger);
        assertThat(ledger.path("lost").asInt(-1)).isZero();
        assertThat(audit.writes()).singleElement().asString().startsWith("create jobs pg-dump-");
        assertThat(lab.uids("pg")).isEqualTo(pods);
    }

    @Test
    void theLastLinesOutliveAPodThatItsJobDeletes() {
        lab.apply(running("echo dbops: the bucket is full; exit 1")
                .replace("restartPolicy: Never", "restartPolicy: OnFailure")
                .replace("backoffLimit: 0", "backoffLimit: 2"));

        assertThat(lab.dbops("backup", "pg").expect(1).err()).contains("backoff limit", "the bucket is full");
    }

    @Test
    void aScheduleThatForbidsOverlapStartsNoDumpDuringOurs() {
        // Ours, whose name has a date, lasts through a full minute. The history limit is 0.
        lab.apply(running("case $JOB in pg-dump-*-*) sleep 70 ;; esac")
                .replace("0 3 * * *", "* * * * *")
                .replace("suspend: true", "concurrencyPolicy: Forbid"));

        String id = lab.detach("backup", "pg");

        Shell.eventually(
                () -> assertThat(lab.kubectl("get", "cronjob", "pg-dump", "-o", "jsonpath={.status.active[*].name}"))
                        .matches("pg-dump-\\d+-\\w+"));
        lab.byId("watch", id).expect(0);
        assertThat(lab.kubectl("get", "events")).contains("JobAlreadyActive");
        Shell.eventually(
                () -> assertThat(lab.kubectl("get", "cronjob", "pg-dump", "-o", "jsonpath={.status.active[*].name}"))
                        .doesNotContainPattern("pg-dump-\\d+-"));
    }

    @Test
    void aJobThatCannotStartFailsAndBlocksNoLaterOne() {
        lab.apply(CRON_JOB.replace("databases:1", "missing:1"));
        assertThat(lab.dbops("backup", "pg").expect(1).err()).contains("cannot start", "fix CronJob pg-dump");

        lab.apply(CRON_JOB);
        lab.dbops("backup", "pg").expect(0);
    }

    @Test
    void aSwitchoverPassesARunningBackupAndARestartWaitsForIt() {
        lab.apply(running("until [ -e /tmp/end ]; do sleep 1; done"));
        String backup = lab.detach("backup", "pg");
        Shell.eventually(() -> assertThat(runningDump()).isNotEmpty());
        lab.apply(CRON_JOB);

        lab.dbops("switchover", "pg").expect(0);
        lab.awaitHealthy("pg");
        Map<String, String> pods = lab.uids("pg");
        JsonNode ledger = lab.ledger.whileWriting("pg", 1, () -> {
            String restart = lab.detach("restart", "pg");
            Shell.eventually(
                    () -> assertThat(lab.status(restart).message()).contains("waiting for the backup Job pg-dump-"));
            assertThat(lab.uids("pg")).isEqualTo(pods);
            lab.kubectl("exec", runningDump(), "--", "touch", "/tmp/end");
            lab.byId("watch", backup).expect(0);
            lab.byId("watch", restart).expect(0);
            assertThat(lab.dbops("upgrade", "pg", "--image", "lab.local/databases:2", "--backup-first")
                            .expect(0)
                            .out())
                    .containsSubsequence("completed; dbops has not restored it", "restart pg-");
        });

        assertThat(ledger.path("lost").asInt(-1)).isZero();
    }

    private static String runningDump() {
        return lab.kubectl("get", "pods", "-l", "job-name", "--field-selector=status.phase=Running", "-o", "name");
    }

    private static String running(String script) {
        return CRON_JOB.replaceFirst("'pg_dump .*'", Matcher.quoteReplacement("'" + script + "'"));
    }
}
