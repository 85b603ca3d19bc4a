package dev.dbops.engine.mysql;

import static dev.dbops.engine.mysql.Examples.group;
import static dev.dbops.engine.mysql.Examples.groupMembers;
import static dev.dbops.engine.mysql.Examples.member;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.engine.mysql.Server.Session;
import dev.dbops.engine.mysql.Status.GroupMember;
import dev.dbops.engine.mysql.Status.State;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodShell;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ElectionTest {
    private static final List<GroupMember> WHOLE = groupMembers(State.ONLINE, State.ONLINE);

    private static Grouped primary(List<GroupMember> groupMembers, Session... sessions) {
        return new Grouped(
                "db-0", member(0, "9.6.0", "", "", "1:1", groupMembers).status(), List.of(sessions), Map.of());
    }

    private static String optionError(Grouped primary, boolean offline, boolean sessionsReadOnly) {
        Status status = new Status(
                "u1",
                "9.6.0",
                3306,
                0,
                "g",
                true,
                offline,
                sessionsReadOnly,
                "",
                "",
                "1:1",
                primary.status().groupMembers(),
                0,
                0);
        return group(primary, new Grouped("db-1", status, List.of(), Map.of()))
                .state()
                .members()
                .get("db-1")
                .ineligible();
    }

    @Test
    void aSecondaryThatWouldTakeNoWritesIsNoCandidate() {
        assertThat(optionError(primary(WHOLE), false, false)).isNull();
        assertThat(optionError(primary(WHOLE), true, false)).contains("offline_mode");
        assertThat(optionError(primary(WHOLE), false, true)).contains("transaction_read_only");
    }

    @Test
    void thereIsNoCandidateWhileTheElectionWouldWaitOrBeRefused() {
        assertThat(optionError(primary(WHOLE, new Session(7, "app", 40, "alter_table", "shop.t\n", 0)), false, false))
                .contains("runs ALTER TABLE shop.t? (session 7 of app, for 40s)");
        assertThat(optionError(primary(WHOLE, new Session(7, "app", 40, null, null, 500_000)), false, false))
                .contains("has changed 500000 rows");
        assertThat(optionError(primary(groupMembers(State.ONLINE, State.ONLINE, State.RECOVERING)), false, false))
                .contains("db-2.db is RECOVERING");
    }

    @Test
    void ddlThatHasJustBegunDelaysTheCallButRefusesNobody() {
        Grouped primary = primary(WHOLE, new Session(7, "app", 0, "create_index", null, 0));

        assertThat(optionError(primary, false, false)).isNull();
        assertThat(Election.blocker(primary, 0)).isPresent();
    }

    @Test
    void theSessionsThatWouldBeCutOffAreNamed() {
        assertThat(Election.openTransactions(primary(
                                WHOLE,
                                new Session(7, "app", 40, null, null, 1),
                                new Session(8, "app", 0, null, null, 1)))
                        .orElseThrow()
                        .message())
                .endsWith("rolled back: session 7 of app, for 40s");
        assertThat(Election.openTransactions(primary(WHOLE))).isEmpty();
    }

    private static void answer(String error) {
        Election.requireDone(new Client.Reply(new PodShell.Result(1, "", error)), "db-0");
    }

    @Test
    void aDefiniteRefusalEndsTheHandoverAndAnUnknownOutcomeDoesNot() {
        assertThatThrownBy(
                        () -> answer(
                                "ERROR 1123 (HY000) at line 1: Can't initialize function 'group_replication_set_as_primary'; A member is joining the group, wait for it to be ONLINE."))
                .isInstanceOf(PermanentFailure.class)
                .hasMessageContaining("A member is joining the group");
        assertThatThrownBy(() -> answer("ERROR 2013 (HY000) at line 1: Lost connection to MySQL server during query"))
                .isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(
                        () -> answer(
                                "ERROR 3910 (HY000) at line 1: The function 'group_replication_set_as_primary' failed. There is already a configuration action being executed."))
                .isInstanceOf(IllegalStateException.class);
    }
}
