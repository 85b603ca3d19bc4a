package dev.dbops.engine.mysql;

import static dev.dbops.engine.mysql.Examples.PODS;
import static dev.dbops.engine.mysql.Examples.group;
import static dev.dbops.engine.mysql.Examples.groupMembers;
import static dev.dbops.engine.mysql.Examples.member;
import static dev.dbops.engine.mysql.Examples.offline;
import static dev.dbops.engine.mysql.Examples.primary;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Role;
import dev.dbops.engine.mysql.Bootstrap.LastGroup;
import dev.dbops.engine.mysql.GroupSurvey.StartupScripts;
import dev.dbops.engine.mysql.MySql.NonGroupServers;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.engine.mysql.Server.Other;
import dev.dbops.engine.mysql.Status.GroupMember;
import dev.dbops.engine.mysql.Status.State;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.spi.MemberState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupTest {
    private static final LastGroup LAST =
            new LastGroup(Map.of("u0", "db-0", "u1", "db-1", "u2", "db-2"), 3, "g:1-5", null);

    private static Group running(List<GroupMember> groupMembers, Set<String> outdated, String... versions) {
        return new Group(
                IntStream.range(0, versions.length)
                        .<Server>mapToObj(i -> member(i, versions[i], "", "", "1:1", groupMembers))
                        .toList(),
                PODS,
                outdated);
    }

    private static String choice(LastGroup last, Server... servers) {
        Finding<Grouped> finding = last.chooseBootstrapMember(group(servers));
        return finding instanceof Finding.Found<Grouped> found
                ? found.value().pod()
                : ((Finding.NotYet<Grouped>) finding).seen();
    }

    @Test
    void theFounderHasEveryTransactionCountingThoseItHasOnlyReceived() {
        assertThat(choice(LAST, offline(0, "g:1-7", ""), offline(1, "g:1-6", "g:5-9"), offline(2, "g:1-8", "")))
                .isEqualTo("db-1");
        assertThat(choice(LAST, offline(2, "g:1-7", ""), offline(1, "g:1-7", ""), offline(0, "g:1-6", "")))
                .isEqualTo("db-1");
    }

    @Test
    void nobodyIsChosenWhileThatIsUncertain() {
        Grouped first = offline(0, "g:1-7", "");
        Grouped second = offline(1, "g:1-7", "");

        assertThat(choice(LAST, first, second)).contains("db-2 is not back");
        assertThat(choice(LAST, first, second, new Server.Unresponsive("db-2", "busy", false)))
                .contains("may be in a group");
        assertThat(choice(LAST, first, second, offline(2, "g:1-6,stray:1", ""))).contains("no member has all");
        assertThat(choice(
                        LAST,
                        first,
                        second,
                        member(
                                2,
                                "9.6.0",
                                "g:1-7",
                                "",
                                "1:1",
                                groupMembers(State.ONLINE, State.ONLINE, State.RECOVERING))))
                .contains("db-2 is in a group");
        assertThat(choice(LAST, offline(0, "g:1-4", ""), offline(1, "g:1-4", ""), offline(2, "g:1", "")))
                .as("volumes put back from a snapshot")
                .contains("no member has all");
        assertThat(choice(new LastGroup(Map.of("u0", "db-0"), 1, "", null), first))
                .contains("had only 1 pods");
        assertThat(choice(LAST.bootstrappedOn(first), first, second, offline(2, "g:1-8", "")))
                .contains("bootstrapped once");
    }

    @Test
    void aSecondaryThatLeftAndDroppedADatabaseDoesNotFoundTheGroup() {
        Grouped errant = offline(2, "g:1-5,u2:1", "");
        LastGroup withoutIt = new LastGroup(Map.of("u0", "db-0", "u1", "db-1"), 3, "g:1-5", null);

        assertThat(choice(withoutIt, errant, offline(1, "g:1-5", ""), offline(0, "g:1-4", "")))
                .isEqualTo("db-1");
        assertThat(choice(LAST, errant, offline(1, "g:1-5", ""), offline(0, "g:1-5", "")))
                .as("written to after the stop")
                .isEqualTo("db-0");
        assertThat(choice(LAST, offline(2, "g:1-6,u2:1", ""), offline(1, "g:1-5", ""), offline(0, "g:1-5", "")))
                .as("the only one with the last transaction")
                .contains("no member has all");
    }

    @Test
    void aMemberWithTransactionsOfItsOwnIsNamedAndNotWaitedFor() {
        Map<String, MemberState> members = group(
                        primary("g:1-9", "1:1", 0), offline(1, "g:1-4", ""), offline(2, "g:1-5,u2:1-2", ""))
                .state()
                .members();

        assertThat(members.get("db-1").cannotStart()).isFalse();
        assertThat(members.get("db-2").cannotStart()).isTrue();
        assertThat(members.get("db-2").detail()).contains("2 transactions (u2:1-2) that the group lacks");
    }

    @Test
    void oneThatIsBeingClonedIsWaitedForWhateverItStillHas() {
        Status cloning = new Status("u2", "9.6.0", 3306, 0, "g", false, true, false, "u2:1", "", "", List.of(), 0, 0);

        assertThat(group(primary("g:1-9", "1:1", 0), new Grouped("db-2", cloning, List.of(), Map.of()))
                        .state()
                        .members()
                        .get("db-2")
                        .cannotStart())
                .isFalse();
    }

    @Test
    void theErrorLogIsQuotedWithoutItsRows() {
        Grouped outside = new Grouped(
                "db-0",
                offline(0, "", "").status(),
                List.of(),
                Map.of("complaint", "'Duplicate entry 'ana@example.com' for key 't.PRIMARY''"));

        assertThat(group(outside).state().members().get("db-0").detail())
                .contains("Duplicate entry")
                .doesNotContain("ana");
    }

    @Test
    void clustersThatWereEachBootstrappedAloneAreADoubt() {
        Function<Integer, List<Other>> two = peers -> PODS.stream()
                .map(pod -> new Other(pod, Other.Kind.GALERA, Map.of(), pod.equals("db-2") ? 0 : peers))
                .toList();

        assertThat(NonGroupServers.split(two.apply(2))).isEmpty();
        assertThat(NonGroupServers.split(two.apply(1)))
                .singleElement()
                .asString()
                .contains("several groups");
    }

    @Test
    void aRecoveringMemberIsNotHealthyAndAPrimaryWithNoMajorityIsNoPrimary() {
        assertThat(running(
                                groupMembers(State.ONLINE, State.ONLINE, State.RECOVERING),
                                Set.of(),
                                "9.6.0",
                                "9.6.0",
                                "9.6.0")
                        .state()
                        .members()
                        .get("db-2")
                        .health())
                .isEqualTo(Health.AILING);
        assertThat(running(groupMembers(State.ONLINE, State.UNREACHABLE, State.UNREACHABLE), Set.of(), "9.6.0")
                        .state()
                        .members()
                        .get("db-0")
                        .role())
                .isEqualTo(Role.UNKNOWN);
    }

    @Test
    void aMemberThatIsNoneOfThePodsIsADoubt() {
        assertThat(running(
                                groupMembers(State.ONLINE, State.ONLINE, State.ONLINE, State.ONLINE),
                                Set.of(),
                                "9.6.0",
                                "9.6.0",
                                "9.6.0")
                        .state()
                        .doubts())
                .singleElement()
                .asString()
                .contains("db-3.db");
    }

    @Test
    void theLastOfTheOldVersionHandsOverOnlyOnItsWayToTheNewAndOnlyToTheOneThatWouldBeElected() {
        List<GroupMember> groupMembers = groupMembers(State.ONLINE, State.ONLINE, State.ONLINE);
        Map<String, MemberState> upgrading = running(groupMembers, Set.of("db-0"), "8.4.2", "8.4.10", "8.4.10")
                .state()
                .members();

        assertThat(upgrading.get("db-1").ineligible()).isNull();
        assertThat(upgrading.get("db-2").ineligible()).contains("would elect db-1");
        assertThat(running(groupMembers, Set.of(), "8.4.2", "8.4.10", "8.4.10")
                        .state()
                        .members()
                        .get("db-1")
                        .ineligible())
                .contains("only the oldest version can be primary");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "links 0,wsrep_on ON | runs a Galera cluster",
                "links 2 | runs MySQL with classic replication",
                "links 0 | runs MySQL without Group Replication",
                "links 5,group_replication_group_name g,group_replication_single_primary_mode OFF | runs a multi-primary group"
            })
    void otherWaysOfReplicatingAreNamed(String rows, String name) {
        Client.Reply reply =
                new Client.Reply(new PodShell.Result(0, rows.replace(' ', '\t').replace(',', '\n'), ""));

        assertThat(group(Server.read("db-0", reply, true)).whyUnsupported()).contains(name);
    }

    @Test
    void aRefusedLoginIsAMisfitButAServerThatIsStartingIsNot() {
        Function<String, Optional<String>> whyUnsupported =
                errors -> group(Server.read("db-0", new Client.Reply(new PodShell.Result(1, "", errors)), true))
                        .whyUnsupported();

        assertThat(whyUnsupported.apply("ERROR 1045 (28000): Access denied for user 'root'@'localhost'"))
                .hasValueSatisfying(why -> assertThat(why).contains("Access denied"));
        assertThat(whyUnsupported.apply("ERROR 2002 (HY000): Can't connect to local MySQL server"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "mysql -e 'SET GLOBAL group_replication_bootstrap_group=ON' | true",
                "mysqld --loose-group-replication-bootstrap-group | true",
                "loose-group_replication_bootstrap_group = $FIRST | true",
                "dba.rebootClusterFromCompleteOutage() | true",
                "group_replication_bootstrap_group = off | false",
                "x = 1 # group_replication_bootstrap_group = ON | false"
            })
    void aTemplateThatMayBootstrap(String text, boolean may) {
        assertThat(StartupScripts.bootstraps(text)).isEqualTo(may);
    }

    @Test
    void aScriptThatLooksForTheGroupFirstIsTakenToJoinIt() {
        String bootstrap = "mysql -e 'SET GLOBAL group_replication_bootstrap_group=ON'";

        assertThat(StartupScripts.bootstrapsUnconditionally("[ $ORDINAL = 0 ] && " + bootstrap))
                .isTrue();
        assertThat(StartupScripts.bootstrapsUnconditionally("peers 'FROM replication_group_members' || " + bootstrap))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "1G, 1073741824, true",
        "2.5, 2.500000, true",
        "1, ON, true",
        "'', ON, true",
        "0, ON, false",
        "row, ROW, true",
        "'b,a', 'A,B', true",
        "10, 100, false"
    })
    void aFilesSpellingBesideTheServers(String wanted, String running, boolean same) {
        assertThat(Values.same(wanted, running)).isEqualTo(same);
    }

    @Test
    void aValueNeverEntersAStatementAsText() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            String value = random.ints(random.nextInt(6), 0, 12)
                    .mapToObj(i -> "1k'\\;-. \nO)é".substring(i, i + 1))
                    .collect(joining());

            assertThat(Values.expression(value, round % 2 == 0 ? "5" : "ON"))
                    .matches("-?[0-9.]+|ON|OFF|CONVERT\\(X'[0-9a-f]*' USING utf8mb4\\)");
        }
    }
}
