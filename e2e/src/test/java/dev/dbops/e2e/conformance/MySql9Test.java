package dev.dbops.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Shell;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** MySQL 9.6 with Group Replication. */
class MySql9Test extends Conformance {
    @Override
    protected Subject subject() {
        return LabSubjects.mysql(Manifest.of("mysql"));
    }

    private static String sql(Member member, String statements) {
        return member.sh(MySqlWitness.command(statements));
    }

    @Test
    void tenSwitchoversInARow() {
        database.switchesOver(10);
    }

    @Test
    void anOpenTransactionDelaysASwitchoverOnlyForSeconds() {
        Member primary = database.primaryOfWhole();
        sql(primary, "CREATE DATABASE slow; CREATE TABLE slow.t (id INT PRIMARY KEY)");
        primary.sh(MySqlWitness.command("BEGIN; INSERT INTO slow.t VALUES (1); SELECT SLEEP(600); COMMIT")
                + " >/dev/null 2>&1 &");
        Shell.eventually(() -> assertThat(sql(primary, "SHOW PROCESSLIST")).contains("User sleep"));

        database.losesNothing(
                "switchover past an open transaction",
                () -> database.dbops("switchover", "--member-timeout", "90s").expect(0));

        assertThat(sql(database.primaryOfWhole(), "SELECT COUNT(*) FROM slow.t"))
                .isEqualTo("0");
    }

    @Test
    void aReplicaIsClonedWhetherItServesOrCannotStart() {
        // Past the log, so that only a clone can bring it.
        sql(database.primaryOfWhole(), "SET sql_log_bin = 0; CREATE DATABASE unlogged");
        Member serving = database.replicas().get(0);

        database.losesNothing(
                "rebuild",
                () -> database.dbops("rebuild", "--member", serving.name()).expect(0));

        assertThat(sql(serving, "SHOW DATABASES")).contains("unlogged");
        database.members()
                .forEach(member -> sql(
                        member,
                        "FLUSH LOCAL BINARY LOGS; DO SLEEP(1); PURGE BINARY LOGS BEFORE NOW() + INTERVAL 1 DAY"));
        assertThat(sql(
                        database.rebuildsRuined("/var/lib/mysql/data"),
                        "SELECT STATE FROM performance_schema.clone_status"))
                .isEqualTo("Completed");
    }

    @Test
    void settingsAreCheckedByTheServerItself() {
        database.isRefused("did you mean max_connections", "reconfigure", "--set", "max_conections=5");
        database.isRefused("max_connections", "reconfigure", "--set", "max_connections=many");
        database.isRefused("max_connections", "reconfigure", "--set", "max_connections=9999999");
        database.isRefused("from 1 to 64", "reconfigure", "--set", "innodb_write_io_threads=65");
        database.isRefused("immutable", "reconfigure", "--set", "group_replication_bootstrap_group=ON");
        database.isRefused("pod template", "reconfigure", "--set", "group_replication_ip_allowlist=10.1.0.0/16");
        Member replica = database.replicas().get(0);
        sql(replica, "SET PERSIST long_query_time = 7");
        database.isRefused("RESET PERSIST long_query_time", "reconfigure", "--set", "long_query_time=2");
        sql(replica, "RESET PERSIST long_query_time");
        Map<String, String> pods = database.uids();

        database.dbops(
                        "reconfigure",
                        "--set",
                        "long_query_time=2.5",
                        "--set",
                        "tmp-table-size=32M",
                        "--set",
                        "innodb_print_all_deadlocks=1",
                        "--set",
                        "init_replica=SET @a = 'it''s; #'")
                .expect(0);

        assertThat(database.uids()).isEqualTo(pods);
        assertThat(
                        sql(
                                replica,
                                "SELECT @@global.long_query_time, @@global.tmp_table_size, @@innodb_print_all_deadlocks, @@init_replica"))
                .isEqualTo("2.500000\t33554432\t1\tSET @a = 'it''s; #'");
    }
}
