package dev.dbops.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Pending;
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

    private static ConfigMember member(String pod, State state) {
        return new ConfigMember(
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

    private static ConfigMember ranked(String pod, State state, double priority) {
        return new ConfigMember(pod + ".db:27017", 1, priority, false, false, 0, state, 0, false);
    }

    /** The seats named db-N are the component's pods, and each that is not down answers. */
    private static ReplicaSet set(ConfigMember... members) {
        List<ConfigMember> own = Stream.of(members)
                .filter(member -> member.host().startsWith("db-"))
                .toList();
        return new ReplicaSet(
                own.stream()
                        .filter(member -> member.state() != State.DOWN)
                        .map(member -> new Node(
                                pod(member),
                                member.state(),
                                null,
                                member.host(),
                                null,
                                List.of(members),
                                members.length,
                                false,
                                0,
                                0,
                                member.state() == State.PRIMARY ? OPEN : null,
                                "8.0",
                                null))
                        .toList(),
                own.stream().map(ReplicaSetTest::pod).toList());
    }

    private static String pod(ConfigMember member) {
        return member.host().replaceAll("\\..*", "");
    }

    @Test
    void aMemberMayGoOnlyIfAMajorityOfVotesStays() {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 500; round++) {
            List<ConfigMember> members =
                    new ArrayList<>(List.of(member("db-0", State.PRIMARY), member("db-1", State.SECONDARY)));
            for (int i = 2, size = 3 + random.nextInt(5); i < size; i++) {
                members.add(member(
                        (random.nextBoolean() ? "db-" : "far-") + i,
                        List.of(State.SECONDARY, State.ARBITER, State.DOWN, State.RECOVERING)
                                .get(random.nextInt(4))));
            }
            long staying =
                    members.stream().filter(member -> member.state().serves()).count() - 1;

            Optional<String> risk = set(members.toArray(ConfigMember[]::new))
                    .majorityAtRisk(List.of("db-1"))
                    .map(Pending::reason);

            assertThat(risk.isPresent()).as("%s", members).isEqualTo(staying * 2 <= members.size());
            refused += risk.isPresent() ? 1 : 0;
        }
        assertThat(refused).isBetween(50, 450);
    }

    @Test
    void twoMembersAndAnArbiterElsewhereCanSpareOneButMajorityWritesStall() {
        ReplicaSet set =
                set(member("db-0", State.PRIMARY), member("db-1", State.SECONDARY), member("arbiter-0", State.ARBITER));

        assertThat(set.state().topology()).isEqualTo(Topology.PRIMARY_AND_REPLICAS);
        assertThat(set.state().limitations()).doesNotContainKey(Limitation.NO_SPARE_MEMBER);
        assertThat(new ReplicaSetSurvey(set).survey(Map.of()).writeQuorum())
                .extracting(Survey.WriteQuorum::members, Survey.WriteQuorum::followsSize)
                .containsExactly(2, true);
        assertThat(new ReplicaSetSurvey(set(
                                member("db-0", State.PRIMARY),
                                member("db-1", State.DOWN),
                                member("arbiter-0", State.ARBITER)))
                        .survey(Map.of())
                        .writeProblem())
                .hasValueSatisfying(problem -> assertThat(problem).contains("needs 2 data-bearing members"));
    }

    @Test
    void theArbitersOwnWorkloadHasNoPrimaryAndNoDataToLose() {
        ReplicaSet set =
                set(member("data-0", State.PRIMARY), member("data-1", State.SECONDARY), member("db-0", State.ARBITER));

        assertThat(set.state().topology()).isEqualTo(Topology.LEADERLESS);
        assertThat(set.state().members().get("db-0").health()).isEqualTo(Health.HEALTHY);
        assertThat(new ReplicaSetSurvey(set)
                        .survey(Map.of("db-0", "has no volume"))
                        .unsaved())
                .isEmpty();
    }

    @Test
    void anArbiterIsShownAsOneWhetherOrNotThereIsAPrimary() {
        for (State first : List.of(State.PRIMARY, State.SECONDARY)) {
            assertThat(set(member("db-0", first), member("db-1", State.SECONDARY), member("db-2", State.ARBITER))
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
        List<ConfigMember> members = new ArrayList<>(List.of(member("db-0", State.PRIMARY)));
        Stream.of(others.split(" "))
                .forEach(state -> members.add(member("db-" + members.size(), State.valueOf(state))));

        assertThat(new ReplicaSetSurvey(set(members.toArray(ConfigMember[]::new)))
                        .survey(Map.of())
                        .hazards(HazardCode.DATA_LOSS))
                .hasSize(loses ? 1 : 0);
    }

    @Test
    void aLaggingSecondaryAndAnArbiterElsewhereCouldFormOne() {
        ConfigMember late = new ConfigMember("db-1.db:27017", 1, 1, false, false, 0, State.SECONDARY, 40, false);

        assertThat(new ReplicaSetSurvey(set(member("db-0", State.PRIMARY), late, member("arbiter-0", State.ARBITER)))
                        .survey(Map.of())
                        .hazards(HazardCode.DATA_LOSS))
                .singleElement()
                .satisfies(hazard -> assertThat(hazard.message()).contains("db-1 lags", "only db-0 has"));
    }

    @Test
    void aMemberInItsFirstSyncShowsHowFarItHasCome() {
        Node syncing = new Node(
                "db-1", State.STARTUP2, null, null, null, List.of(), 0, false, 30 << 20, 120 << 20, null, null, null);

        assertThat(new ReplicaSet(List.of(syncing), List.of("db-1"))
                        .state()
                        .members()
                        .get("db-1")
                        .detail())
                .isEqualTo("is in initial sync, and has copied 30 MiB of 120 (25%)");
    }

    @Test
    void aDelayedMemberIsCaughtUpAtItsDelay() {
        ConfigMember delayed = new ConfigMember("db-2.db:27017", 1, 0, true, false, 600, State.SECONDARY, 601, false);
        ConfigMember late = new ConfigMember("db-1.db:27017", 1, 1, false, false, 0, State.SECONDARY, 9, false);

        Map<String, MemberState> members =
                set(member("db-0", State.PRIMARY), late, delayed).state().members();

        assertThat(members.get("db-1").health()).isEqualTo(Health.LAGGING);
        assertThat(members.get("db-2").health()).isEqualTo(Health.HEALTHY);
        assertThat(members.get("db-2").ineligible()).isEqualTo("is delayed by 10m");
    }

    @Test
    void onlyAPriorityAboveEveryCandidatesTakesThePrimaryBack() {
        assertThat(new ReplicaSetSurvey(set(ranked("db-0", State.PRIMARY, 5), ranked("db-1", State.SECONDARY, 1)))
                        .survey(Map.of())
                        .hazards(HazardCode.PRIMARY_RETURNS))
                .hasSize(1);
        assertThat(new ReplicaSetSurvey(set(ranked("db-0", State.PRIMARY, 1), ranked("db-1", State.SECONDARY, 5)))
                        .survey(Map.of())
                        .hazards())
                .isEmpty();
    }

    @Test
    void silenceIsNoReasonToGoByReadinessButAStandaloneServerIs() {
        Node silent = Node.unqueried("db-0", State.SILENT, "timed out");

        assertThat(new ReplicaSet(List.of(silent), List.of("db-0")).whyUnsupported())
                .isEmpty();
        assertThat(new ReplicaSet(List.of(silent, Node.unqueried("db-1", State.STANDALONE, "")), List.of())
                        .whyUnsupported())
                .contains("runs MongoDB without a replica set");
    }

    @ParameterizedTest
    @CsvSource({"4.2, 4.4", "4.4, 5.0", "7.0, 8.0", "8.2, 8.3", "8.3, 9.0"})
    void theNewestVersionThatOpensTheData(String compatibility, String highest) {
        assertThat(ReplicaSet.opening(Versions.Series.of(compatibility).orElseThrow())
                        .highest())
                .hasToString(highest);
    }
}
