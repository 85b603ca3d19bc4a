package dev.dbops.e2e.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Patroni has no leader, and promotes nobody. */
class PatroniFailoverTest {
    private final Lab lab = new Lab();
    private final Outages outages = new Outages(lab, "pg");

    @AfterEach
    void delete() {
        outages.close();
    }

    @Test
    void aDamagedPrimaryWithLaggingStandbys() {
        lab.with("pg", Lab.manifest("patroni"));
        assertThat(lab.dbops("failover", "pg", "--accept", "data-loss")
                        .expect(2)
                        .all())
                .contains("pg-0 is primary");
        sql("pg-0", "create table t as select 1 n");
        Shell.eventually(() -> assertThat(
                        sql("pg-0", "select count(*) from pg_stat_replication where replay_lsn = pg_current_wal_lsn()"))
                .isEqualTo("2"));
        lab.exec("pg-0", "kill -STOP " + sql("pg-0", "select string_agg(pid::text, ' ') from pg_stat_replication"));
        sql("pg-0", "insert into t select generate_series(2, 100000)");
        Shell.eventually(() ->
                assertThat(lab.exec("pg-1", "curl -s localhost:8008/cluster")).containsPattern("\"lag\": \\d{7}"));
        String stuck = lab.detach("switchover", "pg");
        lab.awaitStep(stuck, "switch");
        lab.kubectl(
                "annotate",
                "statefulset",
                "pg",
                "dbops.dev/window="
                        + LocalDate.now(ZoneOffset.UTC)
                                .plusDays(3)
                                .getDayOfWeek()
                                .name()
                                .substring(0, 3) + " 01:00-02:00");
        lab.exec("pg-0", "mv /data/pgdata/global/pg_control /data");
        outages.signal("pg-0", "KILL", "postgres");

        outages.awaitRefusal("data-loss: promoting pg-1 gives up at least");
        assertThat(lab.dbops("describe", "pg").expect(0).out())
                .contains("NO PRIMARY", "Position of pg-2: LSN", "leader lock", "dbops failover pg")
                .containsPattern("pg-1 +replica +\\w+ +[\\d.]+ MiB");
        assertThat(lab.dbops("switchover", "pg", "--dry-run").expect(2).all()).contains("dbops failover");
        assertThat(outages.failOver("--candidate", "pg-2", "--accept", "data-loss"))
                .contains("terminated " + stuck);

        assertThat(lab.status(stuck).phase().ended()).isTrue();
        sql("pg-2", "insert into t values (0)");
        outages.staysFenced("pg-0");
        assertThat(outages.onVolumeOf("pg-0", "lab.local/databases:1", """
                cp -a /data/pgdata /tmp/copy && cp -a /data/pg_control /tmp/copy/global && cd /tmp/copy && rm -f postmaster.pid standby.signal && : >postgresql.conf &&
                echo 'select count(*) from t' | setpriv --reuid 65534 --regid 65534 --clear-groups postgres --single -D . postgres""")).contains("count = \"100000\"");

        lab.dbops("failover", "pg", "--rejoin", "pg-0", "--now").expect(2);
        assertThat(lab.dbops(
                                "failover",
                                "pg",
                                "--rejoin",
                                "pg-0",
                                "--now",
                                "--accept",
                                "data-loss",
                                "--member-timeout",
                                "20s")
                        .expect(1)
                        .all())
                .contains("dbops rebuild");
        lab.exec("pg-0", "mv /data/pg_control /data/pgdata/global");
        lab.awaitHealthy("pg");
        hasOneWriter("pg-2", "2");
    }

    /** With OrderedReady, nothing recreates the primary's pod while an earlier one is not Ready. */
    @Test
    void aPausedPatroni4WhosePrimaryHasNoPod() {
        lab.with(
                "pg",
                Lab.manifest("patroni")
                        .replace("lab.local/databases", "lab.local/trixie")
                        .replace(
                                "httpGet: {path: /readiness, port: 8008}",
                                "exec: {command: [sh, -c, 'test ! -e /tmp/unready && curl -fs localhost:8008/readiness']}"));
        lab.dbops("switchover", "pg", "--candidate", "pg-2").expect(0);
        sql("pg-2", "create table t as select 1 n");
        lab.exec("pg-2", "patronictl -c /settings/patroni.yaml pause --wait");
        lab.exec("pg-0", "touch /tmp/unready");
        lab.kubectl("wait", "--for=condition=Ready=false", "pod/pg-0");
        lab.kubectl("delete", "pod", "pg-2");

        outages.awaitRefusal("data-loss");
        assertThat(outages.pod("pg-2")).isNull();
        String id = lab.detach("failover", "pg", "--candidate", "pg-1", "--accept", "data-loss");
        lab.awaitStep(id, "promote");
        lab.exec("pg-0", "rm /tmp/unready");
        lab.byId("watch", id).expect(0);

        outages.staysFenced("pg-2");
        assertThat(lab.dbops("failover", "pg", "--rejoin", "pg-2", "--accept", "data-loss")
                        .expect(2)
                        .all())
                .contains("patronictl resume");
        lab.exec("pg-1", "patronictl -c /settings/patroni.yaml resume");
        outages.failOver("--rejoin", "pg-2", "--accept", "data-loss");
        hasOneWriter("pg-1", "1");
    }

    private void hasOneWriter(String primary, String rows) {
        assertThat(outages.members(pod -> sql(pod, "select pg_is_in_recovery()").equals("f")))
                .containsExactly(primary);
        Shell.eventually(() -> assertThat(outages.members(
                        pod -> sql(pod, "select count(*) from t").equals(rows)))
                .hasSize(3));
    }

    private String sql(String pod, String statement) {
        return lab.kubectl("exec", pod, "--", "psql", "-h", "/tmp", "-U", "postgres", "-qAtc", statement);
    }
}
