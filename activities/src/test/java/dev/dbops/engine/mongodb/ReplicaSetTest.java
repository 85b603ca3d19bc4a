package dev.dbops.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Versions;
import dev.dbops.spi.MemberState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaSetTest {
    private static final Node.Writes OPEN = new Node.Writes(true, false, false, "majority", true);

    private static Seat seat(String pod, State state) {
        return new Seat(
                pod + ".db:27017",
                1,
                state == State.ARBITER ? 0 : 1,
                false,
                state == State.ARBITER,
                0,
                state,
                0,
                false);
    }

    private static Seat ranked(String pod, State state, double priority) {
        return new Seat(pod + ".db:27017", 1, priority, false, false, 0, state, 0, false);
    }

    /** The seats named db-N are the component's pods, and each that is not down answers. */
    private static ReplicaSet set(Seat... seats) {
        List<Seat> own =
                Stream.of(seats).filter(seat -> seat.host().startsWith("db-")).toList();
        return new ReplicaSet(
                own.stream()
                        .filter(seat -> seat.state() != State.DOWN)
                        .map(seat -> new Node(
                                pod(seat),
                                seat.state(),
                                null,
                                seat.host(),
                                null,
                                List.of(seats),
                                seats.length,
                                false,
                                0,
                                0,
                                seat.state() == State.PRIMARY ? OPEN : null,
                                "8.0"))
                        .toList(),
                own.stream().map(ReplicaSetTest::pod).toList());
    }

    private static String pod(Seat seat) {
        return seat.host().replaceAll("\\..*", "");
    }

    @Test
    void aMemberMayGoOnlyIfAMajorityOfVotesStays() {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 500; round++) {
            List<Seat> seats = new ArrayList<>(List.of(seat("db-0", State.PRIMARY), seat("db-1", State.SECONDARY)));
            for (int i = 2, size = 3 + random.nextInt(5); i < size; i++) {
                seats.add(seat(
                        (random.nextBoolean() ? "db-" : "far-") + i,
                        List.of(State.SECONDARY, State.ARBITER, State.DOWN, State.RECOVERING)
                                .get(random.nextInt(4))));
            }
            long staying = seats.stream().filter(seat -> seat.state().serves()).count() - 1;

            Optional<String> risk = set(seats.toArray(Seat[]::new)).majorityAtRisk(List.of("db-1"));

            assertThat(risk.isPresent()).as("%s", seats).isEqualTo(staying * 2 <= seats.size());
            refused += risk.isPresent() ? 1 : 0;
        }
        assertThat(refused).isBetween(50, 450);
    }

    @Test
    void twoMembersAndAnArbiterElsewhereCanSpareOneButMajorityWritesStall() {
        ReplicaSet set =
                set(seat("db-0", State.PRIMARY), seat("db-1", State.SECONDARY), seat("arbiter-0", State.ARBITER));

        assertThat(set.state().topology()).isEqualTo(Topology.PRIMARY_AND_REPLICAS);
        assertThat(set.state().limitations()).doesNotContainKey(Limitation.NO_SPARE_MEMBER);
        assertThat(new SetSurvey(set).survey(Map.of()).writeQuorum())
                .extracting(Survey.WriteQuorum::members, Survey.WriteQuorum::followsSize)
                .containsExactly(2, true);
        assertThat(new SetSurvey(set(
                                seat("db-0", State.PRIMARY),
                                seat("db-1", State.DOWN),
                                seat("arbiter-0", State.ARBITER)))
                        .survey(Map.of())
                        .writeProblem())
                .hasValueSatisfying(problem -> assertThat(problem).contains("wait for 2 members"));
    }

    @Test
    void theArbitersOwnWorkloadHasNoPrimaryAndNoDataToLose() {
        ReplicaSet set =
                set(seat("data-0", State.PRIMARY), seat("data-1", State.SECONDARY), seat("db-0", State.ARBITER));

        assertThat(set.state().topology()).isEqualTo(Topology.LEADERLESS);
        assertThat(set.state().members().get("db-0").health()).isEqualTo(Health.HEALTHY);
        assertThat(new SetSurvey(set).survey(Map.of("db-0", "has no volume")).unsaved())
                .isEmpty();
    }

    @Test
    void anArbiterIsShownAsOneWhetherOrNotThereIsAPrimary() {
        for (State first : List.of(State.PRIMARY, State.SECONDARY)) {
            assertThat(set(seat("db-0", first), seat("db-1", State.SECONDARY), seat("db-2", State.ARBITER))
                            .state()
                            .members()
                            .get("db-2")
                            .role())
                    .isEqualTo(Role.ARBITER);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SECONDARY ARBITER, false",
        "DOWN ARBITER, true",
        "RECOVERING ARBITER, true",
        "DOWN SECONDARY, false",
        "DOWN SECONDARY SECONDARY ARBITER, false",
        "DOWN DOWN SECONDARY ARBITER, true"
    })
    void aStopLosesWritesIfAMajorityCouldFormWithoutThem(String others, boolean loses) {
        List<Seat> seats = new ArrayList<>(List.of(seat("db-0", State.PRIMARY)));
        Stream.of(others.split(" ")).forEach(state -> seats.add(seat("db-" + seats.size(), State.valueOf(state))));

        assertThat(new SetSurvey(set(seats.toArray(Seat[]::new)))
                        .survey(Map.of())
                        .hazards(HazardCode.DATA_LOSS))
                .hasSize(loses ? 1 : 0);
    }

    @Test
    void aLaggingSecondaryAndAnArbiterElsewhereCouldFormOne() {
        Seat late = new Seat("db-1.db:27017", 1, 1, false, false, 0, State.SECONDARY, 40, false);

        assertThat(new SetSurvey(set(seat("db-0", State.PRIMARY), late, seat("arbiter-0", State.ARBITER)))
                        .survey(Map.of())
                        .hazards(HazardCode.DATA_LOSS))
                .singleElement()
                .satisfies(hazard -> assertThat(hazard.message()).contains("db-1 lags", "only db-0 has"));
    }

    @Test
    void aMemberInItsFirstSyncShowsHowFarItHasCome() {
        Node syncing = new Node(
                "db-1", State.STARTUP2, null, null, null, List.of(), 0, false, 30 << 20, 120 << 20, null, null);

        assertThat(new ReplicaSet(List.of(syncing), List.of("db-1"))
                        .state()
                        .members()
                        .get("db-1")
                        .detail())
                .isEqualTo("is in its first sync, and has copied 30 MiB of 120 (25%)");
    }

    @Test
    void aDelayedMemberIsCaughtUpAtItsDelay() {
        Seat delayed = new Seat("db-2.db:27017", 1, 0, true, false, 600, State.SECONDARY, 601, false);
        Seat late = new Seat("db-1.db:27017", 1, 1, false, false, 0, State.SECONDARY, 9, false);

        Map<String, MemberState> members =
                set(seat("db-0", State.PRIMARY), late, delayed).state().members();

        assertThat(members.get("db-1").health()).isEqualTo(Health.LAGGING);
        assertThat(members.get("db-2").health()).isEqualTo(Health.HEALTHY);
        assertThat(members.get("db-2").ineligible()).isEqualTo("is delayed by 10m");
    }

    @Test
    void onlyAPriorityAboveEveryCandidatesTakesThePrimaryBack() {
        assertThat(new SetSurvey(set(ranked("db-0", State.PRIMARY, 5), ranked("db-1", State.SECONDARY, 1)))
                        .survey(Map.of())
                        .hazards(HazardCode.PRIMARY_RETURNS))
                .hasSize(1);
        assertThat(new SetSurvey(set(ranked("db-0", State.PRIMARY, 1), ranked("db-1", State.SECONDARY, 5)))
                        .survey(Map.of())
                        .hazards())
                .isEmpty();
    }

    @Test
    void silenceIsNoReasonToGoByReadinessButAStandaloneServerIs() {
        Node silent = Node.unheard("db-0", State.SILENT, "timed out");

        assertThat(new ReplicaSet(List.of(silent), List.of("db-0")).misfit()).isEmpty();
        assertThat(new ReplicaSet(List.of(silent, Node.unheard("db-1", State.STANDALONE, "")), List.of()).misfit())
                .contains("runs MongoDB with no replica set");
    }

    @ParameterizedTest
    @CsvSource({"4.2, 4.4", "4.4, 5.0", "7.0, 8.0", "8.2, 8.3", "8.3, 9.0"})
    void theNewestVersionThatOpensTheData(String compatibility, String highest) {
        assertThat(ReplicaSet.opening(Versions.Series.of(compatibility).orElseThrow())
                        .highest())
                .hasToString(highest);
    }
}
