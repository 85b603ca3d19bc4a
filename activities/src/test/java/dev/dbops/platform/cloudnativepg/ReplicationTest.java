package dev.dbops.platform.cloudnativepg;

import static dev.dbops.platform.cloudnativepg.ClusterObjectTest.healthy;
import static dev.dbops.platform.cloudnativepg.ClusterObjectTest.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Versions;
import dev.dbops.platform.cloudnativepg.Replication.Instance;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The operator's status says "healthy" in each of these. */
class ReplicationTest {
    private static final long POSITION = 10_000_000;

    @Test
    void lagAndFollowingComeFromTheDatabase() {
        DatabaseState reading = of(
                        primary("primary"),
                        replica("pg-1", "pg:17.2", 0, false),
                        replica("pg-10", "pg:17.2", POSITION, false))
                .reading();

        assertThat(reading.members().get("pg-1").health()).isEqualTo(Health.LAGGING);
        assertThat(reading.members().get("pg-10").detail()).isEqualTo("does not stream from the primary");
        assertThat(reading.doubts()).isEmpty();
        assertThat(reading.opens().include(new Versions.Series(17, 6))).isTrue();
        assertThat(reading.opens().include(new Versions.Series(18, 0))).isFalse();
    }

    @Test
    void aStandbyWhoseLastWalRecordIsIncompleteIsHealthy() {
        DatabaseState reading = of(primary("primary"), replica("pg-1", "pg:17.2", POSITION - 24, false))
                .reading();

        assertThat(reading.members().get("pg-1").health()).isEqualTo(Health.HEALTHY);
        assertThat(reading.members().get("pg-1").ineligible()).isNull();
    }

    @Test
    void aLabelThatTrailsIsADoubt() {
        assertThat(of(primary("replica")).reading().doubts())
                .singleElement()
                .asString()
                .contains("its labels none");
    }

    @Test
    void onlyAMissingServerIsDown() {
        DatabaseState reading = of(
                        new Instance(pod("pg-1", "pg:17.2", "replica"), null, "PostgreSQL is not running"),
                        new Instance(pod("pg-2", "pg:17.2", "primary"), null, "sorry, too many clients already"))
                .reading();

        assertThat(reading.members().values())
                .extracting(MemberState::health)
                .containsExactly(Health.DOWN, Health.UNKNOWN);
    }

    @Test
    void aReplicaThatTheOperatorWillReplaceIsLeftToItAndIsNotPromoted() {
        for (Instance due :
                List.of(replica("pg-1", "pg:17.1", POSITION, false), replica("pg-1", "pg:17.2", POSITION, true))) {
            Replication replication = of(primary("primary"), due);

            assertThat(replication.nextForOperator()).contains("pg-1");
            assertThat(replication.reading().members().get("pg-1").ineligible()).contains("about to be replaced");
        }
        assertThat(of(primary("primary"), replica("pg-1", "pg:17.2", POSITION, false))
                        .nextForOperator())
                .isEmpty();
    }

    private static Replication of(Instance... instances) {
        return new Replication(healthy(), List.of(instances));
    }

    private static Instance primary(String label) {
        return new Instance(
                pod("pg-2", "pg:17.1", label),
                new Instance.State(false, POSITION, false, List.of("pg-1"), true, 170002),
                "");
    }

    private static Instance replica(String name, String image, long position, boolean pendingRestart) {
        return new Instance(
                pod(name, image, "replica"),
                new Instance.State(true, position, false, List.of(), pendingRestart, 170002),
                "");
    }
}
