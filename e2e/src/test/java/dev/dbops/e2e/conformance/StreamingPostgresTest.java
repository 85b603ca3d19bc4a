package dev.dbops.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** PostgreSQL 15 with a standby and no manager. */
class StreamingPostgresTest extends Conformance {
    @Override
    protected Subject subject() {
        return PlainSubjects.postgres(Manifest.of("postgres-streaming"), PlainSubjects.REPLICATED);
    }

    private static String sql(Member member, String statement) {
        return member.sh("psql -h /tmp -U postgres -XqAtc \"" + statement + "\"");
    }

    @Test
    void aStandbyThatHasStoppedReplayingIsUnhealthyAndIsRebuilt() {
        Member standby = database.replicas().get(0);
        sql(standby, "select pg_wal_replay_pause()");
        assertThat(database.lab.dbops("clusters", "--unhealthy").expect(1).out())
                .contains("replay paused");

        database.losesNothing(
                "rebuild",
                () -> database.dbops("rebuild", "--member", standby.name()).expect(0));
    }

    @Test
    void theSlotThatPgBasebackupCreatesIsDroppedForARebuild() {
        Manifest withSlot = Manifest.of("postgres-streaming").edit("-c fast -N", "-c fast -N -C -S standby");
        try (Deployed slotted = new Deployed(
                PlainSubjects.postgres(withSlot, PlainSubjects.REPLICATED), new Lab(), Optional.of("standard"))) {
            slotted.awaitHealthy();
            slotted.dbops("rebuild", "--member", "pg-1").expect(0);
            assertThat(sql(slotted.primaryOfWhole(), "select slot_name from pg_replication_slots where active"))
                    .contains("standby");
        }
    }

    @Test
    void aStandbyWithoutItsSignalFileIsNotRestarted() {
        Member standby = database.replicas().get(0);
        standby.sh("mv $PGDATA/standby.signal /tmp");
        try {
            database.isRefused("has no standby.signal", "restart");
        } finally {
            standby.sh("mv /tmp/standby.signal $PGDATA");
        }
        database.dbops("restart", "--dry-run").expect(0);
    }

    @Test
    void aStandbyThatCannotStartIsRebuilt() {
        database.rebuildsRuined("$PGDATA");
    }

    @Test
    void maxConnectionsRisesOnTheStandbyFirstAndFallsOnThePrimaryFirst() {
        for (String value : List.of("120", "90")) {
            database.losesNothing(
                    "max_connections=" + value,
                    () -> database.dbops("reconfigure", "--set", "max_connections=" + value)
                            .expect(0));
            assertThat(database.members())
                    .extracting(member -> sql(member, "show max_connections"))
                    .containsOnly(value);
        }
    }

    @Test
    void aPromotedStandbyIsUnhealthyAndKeepsItsWritesUnlessTheLossIsAccepted() {
        Member standby = database.replicas().get(0);
        sql(standby, "select pg_promote()");

        assertThat(database.dbops("describe").out()).contains("second primary");
        database.isRefused("data-loss", "restart");
        database.isRefused("data-loss", "rebuild", "--member", standby.name());
        database.dbops("rebuild", "--member", standby.name(), "--accept", "data-loss")
                .expect(0);
    }
}
