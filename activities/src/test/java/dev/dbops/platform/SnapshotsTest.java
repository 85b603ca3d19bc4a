package dev.dbops.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
    private static final Map<String, MemberState> READY = Map.of("db-0", MemberState.healthy(Role.UNKNOWN));

    @Test
    void toAPlanThatCountsOnRolesAMemberThatCanNoLongerBeAskedIsSilent() {
        DatabaseState blind = new DatabaseState(
                READY, List.of(), Map.of(Limitation.NO_HANDOVER, "db refuses the login"), Topology.ROLE_BLIND, null);

        DatabaseState insisted = Snapshots.requiringRoles(blind);

        assertThat(insisted.topology()).isNull();
        assertThat(insisted.members().get("db-0").health()).isEqualTo(Health.UNKNOWN);
        assertThat(insisted.members().get("db-0").detail()).contains("refuses the login");
    }
}
