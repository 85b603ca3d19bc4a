package dev.dbops.e2e.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A replication group has no majority. */
class MySqlFailoverTest {
    private final Lab lab = new Lab();
    private final Outages outages = new Outages(lab, "mysql");

    @AfterEach
    void delete() {
        outages.close();
    }

    @BeforeEach
    void deploy() {
        lab.with(
                "mysql",
                Outages.exposed(Lab.manifest("mysql").replace("lab.local/mysql:", "lab.local/mysql-8.4:"))
                        .replace(
                                "      shareProcessNamespace: true\n",
                                "      shareProcessNamespace: true\n      terminationGracePeriodSeconds: 10\n"));
        sql(
                "mysql-0",
                "CREATE DATABASE d; CREATE TABLE d.t (id VARCHAR(9) PRIMARY KEY); INSERT INTO d.t VALUES ('kept')");
        Shell.eventually(() -> assertThat(rows("mysql-2")).isEqualTo("kept"));
    }

    /** The new primary's first transaction gets the GTID of the lost one, so MySQL itself would let the old members rejoin as they are. */
    @Test
    void theLostMajorityHadATransactionThatTheSurvivorLacks() {
        sql("mysql-2", "STOP GROUP_REPLICATION");
        sql("mysql-0", "INSERT INTO d.t VALUES ('lost')");
        freeze("mysql-0", "mysql-1");

        outages.awaitRefusal("any writes that reached only mysql-0, mysql-1");
        outages.failOver("--accept", "data-loss");

        sql("mysql-2", "INSERT INTO d.t VALUES ('after'); INSERT INTO d.t VALUES ('later')");
        outages.staysFenced("mysql-0", "mysql-1");
        assertThat(outages.onVolumeOf("mysql-0", "lab.local/databases:1", "grep -la lost /data/data/binlog.0*"))
                .isNotEmpty();
        outages.failOver("--rejoin", "mysql-0", "--rejoin", "mysql-1", "--accept", "data-loss");
        hasOneWriter("mysql-2", "after,kept,later");
    }

    @Test
    void theSurvivorIsStillInTheOldGroup() {
        freeze("mysql-0", "mysql-1");

        outages.awaitRefusal("any writes that reached only mysql-0, mysql-1");
        assertThat(lab.dbops("describe", "mysql").expect(0).out())
                .contains("NO PRIMARY", "1 of 3 members of the group can be reached");
        outages.failOver("--accept", "data-loss");

        sql("mysql-2", "INSERT INTO d.t VALUES ('after')");
    }

    @Test
    void everyMemberIsUpButInNoGroupSoNothingIsLost() {
        sql("mysql-0", "STOP GROUP_REPLICATION");
        sql("mysql-1", "STOP GROUP_REPLICATION");
        Shell.eventually(() -> assertThat(sql("mysql-2", "SELECT @@read_only")).isEqualTo("0"));
        sql("mysql-2", "INSERT INTO d.t VALUES ('last'); STOP GROUP_REPLICATION");

        assertThat(lab.dbops("failover", "mysql", "--candidate", "mysql-0")
                        .expect(2)
                        .all())
                .contains("data-loss", "that mysql-2 has");
        assertThat(outages.failOver()).doesNotContain("fence");

        hasOneWriter("mysql-2", "kept,last");
    }

    private void freeze(String... pods) {
        for (String pod : pods) {
            outages.signal(pod, "STOP", "mysqld");
            lab.kubectl("annotate", "pod", pod, "dbops.dev/hung=true");
        }
    }

    private void hasOneWriter(String primary, String rows) {
        assertThat(outages.members(pod -> sql(pod, "SELECT @@super_read_only").equals("0")))
                .containsExactly(primary);
        assertThat(outages.members(pod -> rows(pod).equals(rows))).hasSize(3);
    }

    private String rows(String pod) {
        return sql(pod, "SELECT GROUP_CONCAT(id ORDER BY id) FROM d.t");
    }

    private String sql(String pod, String statements) {
        return lab.kubectl(
                "exec",
                pod,
                "--",
                "sh",
                "-c",
                "MYSQL_PWD=$MYSQL_ROOT_PASSWORD mysql -S /tmp/mysql.sock -NBe \"$0\"",
                statements);
    }
}
