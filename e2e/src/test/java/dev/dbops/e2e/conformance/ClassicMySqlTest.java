package dev.dbops.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** MySQL 8.4 with a classic replica. */
class ClassicMySqlTest extends Conformance {
    @Override
    protected Subject subject() {
        return PlainSubjects.mysql(Manifest.of("mysql-classic"), "mysql-8.4", PlainSubjects.REPLICATED);
    }

    @Test
    void stoppedReplicationIsUnhealthyAndAReplicaIsRebuiltOnlyWhileThePrimaryHasItsWholeLog() {
        Member replica = database.replicas().get(0);
        PlainSubjects.MYSQL.sql(replica, "STOP REPLICA SQL_THREAD");
        assertThat(database.lab.dbops("clusters", "--unhealthy").expect(1).out())
                .contains("has stopped applying");

        database.losesNothing(
                "rebuild",
                () -> database.dbops("rebuild", "--member", replica.name()).expect(0));

        PlainSubjects.MYSQL.sql(database.primaryOfWhole(), "PURGE BINARY LOGS TO 'binlog.000002'");
        database.isRefused("reach back to its beginning", "rebuild", "--member", replica.name());
        database.isRefused("reach back to its beginning", "scale", "--replicas", "4");
    }
}
