package dev.dbops.engine.mysql;

import static dev.dbops.engine.mysql.Examples.group;
import static dev.dbops.engine.mysql.Examples.groupMembers;
import static dev.dbops.engine.mysql.Examples.member;
import static dev.dbops.engine.mysql.Examples.offline;
import static dev.dbops.engine.mysql.Examples.primary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.DataPosition;
import dev.dbops.engine.mysql.MySqlData.GroupHistory;
import dev.dbops.engine.mysql.MySqlData.ServerHistory;
import dev.dbops.engine.mysql.Server.Other;
import dev.dbops.engine.mysql.Status.State;
import dev.dbops.spi.DataCheck.Comparison;
import dev.dbops.spi.DataCheck.Intact;
import dev.dbops.spi.DataCheck.Missing;
import dev.dbops.spi.DataCheck.Unknown;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Whether a group, or a server by itself, still has the data that it had. */
class HistoryTest {
    private static final DataPosition RECORDED = GroupHistory.position(primary("g:1-5", "100:3", 0, 1));

    private static Comparison compare(long countAtJoining, Server... servers) {
        return GroupHistory.compare(group(servers), RECORDED, primary -> countAtJoining);
    }

    private static String missing(Comparison comparison) {
        assertThat(comparison).isInstanceOf(Missing.class);
        return ((Missing) comparison).what();
    }

    @Test
    void writesASwitchoverAndASoundStartAreNoLoss() {
        assertThat(compare(0, primary("g:1-9", "100:7", 1, 0))).isEqualTo(new Intact());
        assertThat(compare(5, primary("g:1-9", "200:1", 1), offline(2, "g:1-5,u2:1", "")))
                .isEqualTo(new Intact());
        assertThat(compare(0, primary("g:1-9", "100:7", 0, 1), primary("g:1-9", "100:7", 1, 0)))
                .as("each asked on its own side of an election")
                .isEqualTo(new Intact());
    }

    @Test
    void nothingIsKnownWithoutAPrimaryOrWhileItAppliesItsBacklog() {
        assertThat(compare(0, offline(0, "", ""))).isInstanceOf(Unknown.class);
        assertThat(compare(0, member(0, "9.6.0", "g:1-3", "g:4-5", "100:4", groupMembers(State.ONLINE))))
                .isInstanceOf(Unknown.class);
    }

    @Test
    void aGroupBootstrappedOnAStaleMemberLacksTransactionsEvenOnceItHasReusedTheirNumbers() {
        assertThat(missing(compare(3, primary("g:1-3", "200:1", 2)))).contains("lacks 2 transactions (g:4-5)");
        assertThat(missing(compare(3, primary("g:1-900", "200:1", 2)))).contains("without at least 2");
    }

    @Test
    void aGroupBootstrappedOnAnErrantMemberIsAnotherDatabase() {
        assertThat(missing(compare(6, primary("g:1-5,u2:1", "200:1", 2))))
                .contains("(u2:1) that db-2 committed outside");
    }

    @Test
    void aSecondGroupIsAnotherDatabase() {
        assertThat(missing(compare(5, primary("g:1-5", "200:1", 0), primary("g:1-7", "100:4", 1))))
                .contains("primaries of two separate groups");
    }

    @Test
    void transactionsInFlightDoNotLowerTheCountAtJoining() {
        assertThat(GroupHistory.countAtJoining(Map.of("certified", "0", "executed", "g:1-5")))
                .isEqualTo(5);
        assertThat(GroupHistory.countAtJoining(
                        Map.of("certified", "6", "last", "g:10", "owned", "source:1#42", "executed", "g:1-6:8")))
                .isEqualTo(5);
    }

    private static Other standalone(String pod, String uuid, String lsn, String executed) {
        return new Other(
                pod,
                Other.Kind.STANDALONE,
                Map.of("server_uuid", uuid, "Innodb_lsn_flushed", lsn, "executed", executed),
                0);
    }

    private static Comparison compare(Server before, Server now) {
        return ServerHistory.compare(
                List.of(now),
                Set.of(now.pod()),
                ServerHistory.position(before).stream().toList());
    }

    @Test
    void aStandaloneServerIsKnownByItsUuidAndItsLsnWhateverItsPodIsCalled() {
        Other before = standalone("db-a", "u", "500", "");

        assertThat(compare(before, standalone("db-b", "u", "600", ""))).isEqualTo(new Intact());
        assertThat(missing(compare(before, standalone("db-b", "v", "600", "")))).contains("another database");
        assertThat(missing(compare(before, standalone("db-b", "u", "400", "")))).contains("rolled back");
        assertThat(compare(before, new Server.Unresponsive("db-b", "busy", false)))
                .isInstanceOf(Unknown.class);
        assertThat(missing(compare(standalone("db", "", "500", ""), standalone("db", "", "44", ""))))
                .as("MariaDB, which has no UUID")
                .contains("emptied");
    }

    @Test
    void anEntryPointThatDrawsANewUuidOrResetsTheGtidsLosesNothing() {
        Other before = standalone("db", "u", "500", "u:1-5");

        assertThat(compare(before, standalone("db", "v", "600", "u:1-5"))).isEqualTo(new Intact());
        assertThat(compare(before, standalone("db", "u", "600", ""))).isEqualTo(new Intact());
    }

    private static Other galera(String cluster, String seqno, String state) {
        return new Other(
                "db-0",
                Other.Kind.GALERA,
                Map.of(
                        "wsrep_cluster_state_uuid", cluster,
                        "wsrep_last_committed", seqno,
                        "wsrep_local_state_comment", state),
                3);
    }

    @Test
    void galeraIsComparedOnlyOnceItHasCaughtUp() {
        Other before = galera("c", "9", "Synced");

        assertThat(compare(before, galera("c", "4", "Joined"))).isInstanceOf(Unknown.class);
        assertThat(compare(before, galera("c", "9", "Synced"))).isEqualTo(new Intact());
        assertThat(missing(compare(before, galera("c", "4", "Synced")))).contains("seqno is 4");
        assertThat(missing(compare(before, galera("d", "12", "Synced")))).contains("another database");
    }
}
