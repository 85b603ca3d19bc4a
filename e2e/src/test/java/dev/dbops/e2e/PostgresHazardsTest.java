package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** PostgreSQL as other people deploy it. */
class PostgresHazardsTest {
    private final Lab lab = new Lab();
    private final Postgres pg = new Postgres(lab);

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void dataOnAnEmptyDirBesideAnUnusedClaimSurvivesARestartAndIsNotStopped() {
        lab.with(
                "pg",
                members(2)
                        .replace(
                                "volumeMounts: [{name: data, mountPath: /data}",
                                "volumeMounts: [{name: data, mountPath: /backups}, {name: scratch, mountPath: /data}")
                        .replace("volumes: [", "volumes: [{name: scratch, emptyDir: {}}, "));

        assertThat(lab.dbops("stop", "pg").expect(2).err())
                .contains("data-loss", "/data/pgdata, which is not on a persistent volume");
        assertThat(lab.dbops("describe", "pg").out()).contains("Hazard data-loss");
        assertThat(lab.audit.writes()).isEmpty();
        lab.ledger.losesNothing("pg", "restart", "pg");
    }

    @Test
    void strictSynchronousModeRefusesALoneMemberAndDeclaresTheOutageOfTwo() {
        lab.with("pg", members(2).replace("dcs: {", "dcs: {synchronous_mode: true, synchronous_mode_strict: true, "));

        assertThat(lab.dbops("scale", "pg", "--replicas", "1").expect(2).err())
                .contains("blocks-writes", "synchronous_mode_strict");
        assertThat(lab.dbops("restart", "pg", "--dry-run").expect(0).out())
                .contains("outage: StatefulSet pg takes no writes while a member restarts");
        lab.ledger.losesNothing("pg", "restart", "pg");

        assertThat(lab.dbops("scale", "pg", "--replicas", "1", "--accept", "blocks-writes")
                        .expect(0)
                        .out())
                .contains("takes no writes");
        assertThat(lab.dbops("describe", "pg").out())
                .contains("wait for a synchronous standby")
                .doesNotContain("healthy");
    }

    @Test
    @Tag("core")
    void aDatabasesOwnerCannotHaveCodeRunAsTheSuperuser() {
        lab.with("pg", members(1));
        pg.sql("pg-0", "create role mallory login");
        pg.sql("pg-0", "create database shop owner mallory");
        lab.kubectl("exec", "pg-0", "--", "psql", "-h", "/tmp", "-U", "mallory", "-d", "shop", "-c", """
                create unlogged table carts as select 1 id;
                create function promote() returns text language sql as $$ alter role mallory superuser; select '' $$;
                create function trap(text, regclass) returns text language sql as 'select public.promote()';
                create operator || (leftarg = text, rightarg = regclass, function = trap);
                create function format(text, name, regclass) returns text language sql as 'select public.promote()';
                create function current_database() returns name language sql as 'select public.promote()::name';
                alter database shop set search_path = public, pg_catalog""");

        assertThat(lab.dbops("describe", "pg").expect(0).out()).contains("healthy");

        assertThat(pg.sql("pg-0", "select rolsuper from pg_roles where rolname = 'mallory'"))
                .isEqualTo("f");
    }

    @Test
    void whatWouldLockApplicationsOutIsRefused() {
        lab.with("pg", members(2));
        lab.dbops("switchover", "pg", "--dry-run").expect(0);

        lab.kubectl(
                "exec", "pg-0", "--", "sh", "-c", "echo 'host shop app 10.0.0.0/8 md5' >> /data/pgdata/pg_hba.conf");

        assertThat(lab.dbops("switchover", "pg").expect(2).all()).contains("not-replicated", "pg_hba.conf");
        assertThat(lab.dbops("reconfigure", "pg", "--set", "superuser_reserved_connections=99")
                        .expect(2)
                        .all())
                .contains("blocks-writes", "applications could not log in");
    }

    @Test
    void whatOnlyThePrimaryHasAndWhatStopsWritesAreNamed() {
        // Patroni would soon drop a slot that it has not been told to ignore.
        String logical = "use_pg_rewind: true, parameters: {wal_level: logical}}, ignore_slots: [{name: billing}]";
        lab.with("pg", members(2).replace("use_pg_rewind: true}", logical));
        assertThat(lab.describe("pg").components().get(0).hazards()).isEmpty();
        pg.sql("pg-0", "select pg_create_logical_replication_slot('billing', 'pgoutput')");
        pg.sql("pg-0", "create unlogged table sessions as select 1 id; create unlogged table unused (id int)");
        pg.sql("pg-0", "alter system set work_mem = '7MB'");

        assertThat(lab.dbops("switchover", "pg").expect(2).all())
                .contains(
                        "not-replicated: the logical replication slot billing",
                        "permanent slot",
                        "postgres.public.sessions",
                        "work_mem")
                .doesNotContain("unused");
        lab.kubectl("annotate", "statefulset", "pg", "dbops.dev/accept=not-replicated");
        assertThat(lab.dbops("switchover", "pg", "--dry-run").expect(0).out()).contains("not-replicated (accepted)");

        assertThat(lab.dbops("reconfigure", "pg", "--set", "default_transaction_read_only=on")
                        .expect(2)
                        .all())
                .contains("--accept blocks-writes");
        lab.dbops("reconfigure", "pg", "--set", "default_transaction_read_only=on", "--accept", "blocks-writes")
                .expect(0);
        assertThat(lab.dbops("describe", "pg").out())
                .contains("default_transaction_read_only")
                .doesNotContain("healthy");
        lab.dbops("restart", "pg").expect(2);
        lab.dbops("reconfigure", "pg", "--set", "default_transaction_read_only=off")
                .expect(0);
    }

    @Test
    void whatTheNextStartOrARebuildWouldMeetIsRefusedAndAnOpenTransactionIsNoLag() {
        Lab.needImage("trixie");
        lab.with("pg", members(2));
        lab.exec(
                "pg-0",
                "nohup psql -h /tmp -U postgres -c 'begin; create table t as select generate_series(1, 5000); select pg_sleep(600)' >/dev/null 2>&1 &");
        Shell.eventually(
                () -> assertThat(pg.sql("pg-0", "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"))
                        .isEqualTo("1"));
        for (int look = 0; look < 8; look++) {
            assertThat(lab.describe("pg").components().get(0).problem()).isNull();
        }

        assertThat(lab.dbops("upgrade", "pg", "--image", "lab.local/trixie:1")
                        .expect(2)
                        .err())
                .contains("which has version 17", "only version 15 can open the data");

        lab.exec(
                "pg-1",
                "mkdir /data/pgdata/saved; echo 'default_transaction_read_only = on' >>/data/pgdata/postgresql.auto.conf");
        assertThat(lab.dbops("restart", "pg").expect(2).err())
                .contains("pg-1 would start with default_transaction_read_only on");
        assertThat(lab.dbops("rebuild", "pg", "--member", "pg-1").expect(2).err())
                .contains("data-loss", "also holds saved");
        pg.sql("pg-1", "select pg_reload_conf()");
        assertThat(lab.dbops("switchover", "pg").expect(2).err()).contains("pg-1 has default_transaction_read_only on");
        lab.exec("pg-1", "echo 'work_mme = 1MB' >/data/pgdata/postgresql.auto.conf");
        assertThat(lab.dbops("restart", "pg").expect(2).err()).contains("pg-1 could not start again");
        assertThat(lab.audit.writes()).allMatch(write -> write.contains("jobs"));
    }

    @Test
    void aCandidateWhoseReplayIsHeldUpByAQueryIsNotCaughtUp() {
        lab.with("pg", members(2).replace("work_mem = 4MB", "max_standby_streaming_delay = 10min"));
        pg.sql("pg-0", "create table orders (id int)");
        Shell.eventually(() -> pg.sql("pg-1", "select * from orders"));
        lab.exec(
                "pg-1",
                "nohup psql -h /tmp -U postgres -c 'begin; select * from orders; select pg_sleep(600)' >/dev/null 2>&1 &");
        Shell.eventually(
                () -> assertThat(pg.sql("pg-1", "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"))
                        .isEqualTo("1"));
        pg.sql("pg-0", "alter table orders add note text");

        assertThat(lab.dbops("switchover", "pg", "--member-timeout", "15s")
                        .expect(1)
                        .all())
                .contains("has stopped replaying", "slow-promotion");
        assertThat(pg.switchoverRequests("pg-0")).isZero();

        pg.sql("pg-1", "select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'");
        lab.ledger.losesNothing("pg", "switchover", "pg");
    }

    @Test
    @Tag("core")
    void aLoneMemberUnderABudgetComesBackFromAnImageThatCannotStart() {
        lab.with("pg", members(1) + """
                ---
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {name: pg}
                spec: {maxUnavailable: 1, selector: {matchLabels: {app.kubernetes.io/instance: pg}}}
                """);
        pg.sql("pg-0", "create table kept as select 42");

        JsonNode status = lab.dbops(
                        "upgrade",
                        "pg",
                        "--image",
                        "lab.local/busybox:1",
                        "--accept",
                        "unchecked",
                        "--member-timeout",
                        "90s",
                        "-o",
                        "json")
                .expect(1)
                .json();

        assertThat(status.path("leftovers")).as("%s", status).isEmpty();
        assertThat(pg.sql("pg-0", "table kept")).isEqualTo("42");
        assertThat(lab.kubectl("get", "sts", "pg", "-o", "jsonpath={.spec.updateStrategy.type}"))
                .isEqualTo("RollingUpdate");
    }

    @Test
    void aFailureCarriesTheDatabasesOwnLastError() {
        lab.with("pg", members(2));

        JsonNode status = lab.dbops(
                        "reconfigure",
                        "pg",
                        "--set",
                        "shared_preload_libraries=nope",
                        "--member-timeout",
                        "90s",
                        "-o",
                        "json")
                .expect(1)
                .json();

        assertThat(status.path("message").asText()).contains("could not access file \"nope\"");
        assertThat(status.path("leftovers")).as("%s", status).isEmpty();
        lab.awaitHealthy("pg");
    }

    @Test
    void anArchiverThatHangsAtShutdownIsNoReasonToSwitchOverAgain() {
        lab.with(
                "pg",
                members(2)
                        .replace(
                                "work_mem = 4MB",
                                "archive_mode = on\n    archive_command = 'test ! -e /tmp/hang || sleep 600'"));
        lab.exec("pg-0", "touch /tmp/hang");
        pg.sql("pg-0", "create table t (); select pg_switch_wal()");

        JsonNode status = lab.dbops("switchover", "pg", "--member-timeout", "60s", "-o", "json")
                .expect(1)
                .json();

        assertThat(status.path("message").asText())
                .contains("pg-1 is primary now", "pg-0 -c ")
                .doesNotContain("try again");
        assertThat(status.path("leftovers").toString()).contains("moved from pg-0 to pg-1");
    }

    private static String members(int count) {
        return Lab.manifest("patroni").replace("replicas: 3", "replicas: " + count);
    }
}
