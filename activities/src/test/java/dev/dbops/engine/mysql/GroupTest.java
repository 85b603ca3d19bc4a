package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Role;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.engine.mysql.Status.Seat;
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
    private static final List<String> PODS = List.of("db-0", "db-1", "db-2");
    private static final LastGroup LAST =
            new LastGroup(Map.of("u0", "db-0", "u1", "db-1", "u2", "db-2"), 3, "g:1-5", null);

    private static Grouped member(int ordinal, String version, String executed, String received, List<Seat> seats) {
        return new Grouped(
                "db-" + ordinal,
                new Status("u" + ordinal, version, 3306, "/data", 0, false, false, executed, received, seats, 0, 0),
                50,
                false,
                null);
    }

    private static Grouped offline(int ordinal, String executed, String received) {
        return member(ordinal, "9.6.0", executed, received, List.of());
    }

    /** The first leads. */
    private static List<Seat> seats(State... states) {
        return IntStream.range(0, states.length)
                .mapToObj(i -> new Seat("u" + i, "db-" + i + ".db", states[i], i == 0))
                .toList();
    }

    private static Group group(Server... servers) {
        return new Group(List.of(servers), PODS, Set.of());
    }

    private static Group running(List<Seat> seats, Set<String> outdated, String... versions) {
        return new Group(
                IntStream.range(0, versions.length)
                        .<Server>mapToObj(i -> member(i, versions[i], "", "", seats))
                        .toList(),
                PODS,
                outdated);
    }

    private static String choice(LastGroup last, Server... servers) {
        Finding<Grouped> finding = last.chooseFounder(group(servers));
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
        assertThat(choice(LAST, first, second, new Server.Silent("db-2", "busy", false)))
                .contains("may be in a group");
        assertThat(choice(LAST, first, second, offline(2, "g:1-6,stray:1", ""))).contains("no member has all");
        assertThat(choice(
                        LAST,
                        first,
                        second,
                        member(2, "9.6.0", "g:1-7", "", seats(State.ONLINE, State.ONLINE, State.RECOVERING))))
                .contains("db-2 is in a group");
        assertThat(choice(LAST, offline(0, "g:1-4", ""), offline(1, "g:1-4", ""), offline(2, "g:1", "")))
                .as("volumes put back from a snapshot")
                .contains("no member has all");
        assertThat(choice(new LastGroup(Map.of("u0", "db-0"), 1, "", null), first))
                .contains("had 1 pods");
        assertThat(choice(LAST.foundedBy(first), first, second, offline(2, "g:1-8", "")))
                .contains("bootstrapped once");
    }

    @Test
    void aRecoveringMemberIsNotHealthyAndAPrimaryWithNoMajorityIsNoPrimary() {
        assertThat(running(seats(State.ONLINE, State.ONLINE, State.RECOVERING), Set.of(), "9.6.0", "9.6.0", "9.6.0")
                        .state()
                        .members()
                        .get("db-2")
                        .health())
                .isEqualTo(Health.AILING);
        assertThat(running(seats(State.ONLINE, State.UNREACHABLE, State.UNREACHABLE), Set.of(), "9.6.0")
                        .state()
                        .members()
                        .get("db-0")
                        .role())
                .isEqualTo(Role.UNKNOWN);
    }

    @Test
    void aMemberThatIsNoneOfThePodsIsADoubt() {
        assertThat(running(
                                seats(State.ONLINE, State.ONLINE, State.ONLINE, State.ONLINE),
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
        List<Seat> seats = seats(State.ONLINE, State.ONLINE, State.ONLINE);
        Map<String, MemberState> upgrading = running(seats, Set.of("db-0"), "8.4.2", "8.4.10", "8.4.10")
                .state()
                .members();

        assertThat(upgrading.get("db-1").ineligible()).isNull();
        assertThat(upgrading.get("db-2").ineligible()).contains("db-1 is");
        assertThat(running(seats, Set.of(), "8.4.2", "8.4.10", "8.4.10")
                        .state()
                        .members()
                        .get("db-1")
                        .ineligible())
                .contains("only the oldest may lead");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "links 0,wsrep_on ON | runs a Galera cluster",
                "links 2 | runs MySQL with classic replication",
                "links 0 | runs MySQL with no Group Replication",
                "links 5,group_replication_group_name g,group_replication_single_primary_mode OFF | runs a multi-primary group"
            })
    void otherWaysOfReplicatingAreNamed(String rows, String name) {
        Client.Reply reply =
                new Client.Reply(new PodShell.Result(0, rows.replace(' ', '\t').replace(',', '\n'), ""));

        assertThat(group(Servers.read("db-0", reply, true)).misfit()).contains(name);
    }

    @Test
    void aRefusedLoginIsAMisfitButAServerThatIsStartingIsNot() {
        Function<String, Optional<String>> misfit =
                errors -> group(Servers.read("db-0", new Client.Reply(new PodShell.Result(1, "", errors)), true))
                        .misfit();

        assertThat(misfit.apply("ERROR 1045 (28000): Access denied for user 'root'@'localhost'"))
                .hasValueSatisfying(why -> assertThat(why).contains("Access denied"));
        assertThat(misfit.apply("ERROR 2002 (HY000): Can't connect to local MySQL server"))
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
        assertThat(StartUp.bootstraps(text)).isEqualTo(may);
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
