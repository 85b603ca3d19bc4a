package dev.dbops.engine.mysql;

import static dev.dbops.engine.mysql.Examples.group;
import static dev.dbops.engine.mysql.Examples.groupMembers;
import static dev.dbops.engine.mysql.Examples.member;
import static dev.dbops.engine.mysql.Examples.offline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.engine.mysql.Status.State;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GroupFailoverTest {
    private static boolean isPod(String host) {
        return host.matches("db-[0-2]\\.db");
    }

    @Test
    void receivedTransactionsCountAndErrantOnesDoNotWin() {
        Survivors found = GroupFailover.survivors(
                group(offline(0, "g:1-8,u0:1-50", ""), offline(1, "g:1-9", ""), offline(2, "g:1-5", "g:1-10")),
                "db-0.db:33061",
                GroupFailoverTest::isPod);

        assertThat(found.members()).extracting(Survivor::name).containsExactly("db-2", "db-1", "db-0");
        assertThat(found.members().get(0).lacks()).isEqualTo(Map.of("db-0", "50 transactions (u0:1-50)"));
        assertThat(found.unproven()).isNull();
    }

    @Test
    void aSeedOutsideThePodsOrAnEmptiedMemberLeavesNoProof() {
        assertThat(GroupFailover.survivors(
                                group(offline(0, "g:1", "")),
                                "db-0.db:33061, db-3.db:33061\n",
                                GroupFailoverTest::isPod)
                        .unproven())
                .contains("db-3.db");
        assertThat(GroupFailover.survivors(
                                group(offline(0, "g:1", ""), offline(1, "", "")), "", GroupFailoverTest::isPod)
                        .unproven())
                .contains("db-1 has lost");
    }

    @Test
    void aMajorityOrAnOutsideMemberIsAnObstacle() {
        assertThat(obstacle(State.UNREACHABLE, State.ONLINE, State.UNREACHABLE)).isNull();
        assertThat(obstacle(State.UNREACHABLE, State.ONLINE, State.ONLINE)).contains("reaches a majority");
        assertThat(obstacle(State.UNREACHABLE, State.ONLINE, State.UNREACHABLE, State.UNREACHABLE))
                .contains("db-3.db is not one of these pods");
    }

    private static String obstacle(State... seen) {
        return GroupFailover.survivors(
                        group(member(1, "8.4.0", "g:1", "", "", groupMembers(seen))), "", GroupFailoverTest::isPod)
                .obstacle();
    }
}
