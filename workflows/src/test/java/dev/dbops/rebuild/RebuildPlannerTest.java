package dev.dbops.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RebuildPlannerTest {
    @Test
    void dataIsDiscardedOnlyWhereAWorkingPrimaryAndAQuorumStay() {
        Random random = new Random(17);
        int allowed = 0;
        for (int round = 0; round < 5000; round++) {
            int size = 1 + random.nextInt(5);
            List<Health> healths = IntStream.range(0, size)
                    .mapToObj(each -> random.nextBoolean()
                            ? Health.HEALTHY
                            : List.of(Health.values()).get(random.nextInt(Health.values().length)))
                    .toList();
            int primary = random.nextInt(size);
            int chosen = random.nextInt(size);
            Topology topology = List.of(Topology.values()).get(random.nextInt(Topology.values().length));
            Component component = Examples.with(Examples.component(primary, healths), topology);

            if (RebuildPlanner.obstacle(component, "db-" + chosen).isEmpty()) {
                allowed++;
                long staying = IntStream.range(0, size)
                        .filter(each -> each != chosen
                                && Set.of(Health.HEALTHY, Health.LAGGING).contains(healths.get(each)))
                        .count();
                assertThat(chosen).as("round %d", round).isNotEqualTo(primary);
                assertThat(healths.get(primary)).as("round %d", round).isIn(Health.HEALTHY, Health.LAGGING);
                assertThat(Set.of(Topology.PRIMARY_AND_REPLICAS, Topology.FIXED_ROLES)
                                        .contains(topology)
                                || (topology == Topology.QUORUM && 2 * staying > size))
                        .as("round %d", round)
                        .isTrue();
            }
        }
        assertThat(allowed).isGreaterThan(500);
    }

    @Test
    void theSecondOfTwoThatHasLeftItsGroupCostsNoQuorumButItsOwnTransactionsAreALoss() {
        Component two = Examples.with(Examples.healthy(0, 2), Topology.QUORUM);
        Hazard errant = HazardCode.DATA_LOSS.of("db-1 has 1 transaction that the group lacks", "read it");
        Component left = new Component(
                two.name(),
                two.workload(),
                two.database(),
                List.of(two.members().get(0), Examples.member(1, Role.UNKNOWN, Health.AILING)),
                Survey.STATELESS.plusMemberHazards(
                        List.of(new Survey.MemberHazard("db-1", Survey.Event.DISCARD, errant))));

        assertThat(RebuildPlanner.obstacle(two, "db-1")).isPresent();
        assertThat(RebuildPlanner.obstacle(left, "db-1")).isEmpty();
        assertThat(Examples.checkedForHazards(RebuildPlanner.plan(left, "db-1", "a copy"), left)
                        .hazards())
                .containsExactly(errant);
    }

    @Test
    void aPrimaryThatIsInDoubtIsNoGoodCopy() {
        Component component = Examples.with(Examples.healthy(0, 3), Topology.PRIMARY_AND_REPLICAS, "Patroni is paused");

        assertThat(RebuildPlanner.obstacle(component, "db-1"))
                .hasValue(new Obstacle("Patroni is paused, so db-1 may hold the last good copy"));
    }

    @Test
    void aPrimaryThatNoneOfSeveralReplicasFollowsMayBeTheOneThatIsWrong() {
        assertThat(hazards(Map.of(), Health.DOWN, Health.AILING)).containsExactly("data-loss");
        assertThat(hazards(Map.of(), Health.DOWN, Health.HEALTHY)).isEmpty();
        assertThat(hazards(Map.of(), Health.DOWN)).isEmpty();
    }

    @Test
    void theOnlyCopyOnADiskIsNotGivenUpForOneInMemory() {
        Map<String, String> unsaved = Map.of("db-0", "has neither appendonly nor save turned on");

        assertThat(hazards(unsaved, Health.HEALTHY)).containsExactly("data-loss");
        assertThat(hazards(unsaved, Health.HEALTHY, Health.HEALTHY)).isEmpty();
    }

    @Test
    void theMembersOwnSilenceStopsNothingButAnothersDoes() {
        Component component = Examples.component(0, List.of(Health.HEALTHY, Health.UNKNOWN, Health.HEALTHY));

        assertThat(Disruption.whyNotDown(RebuildPlanner.givenUp(component, "db-1"), List.of("db-1")))
                .isEmpty();
        assertThat(Disruption.whyNotDown(RebuildPlanner.givenUp(component, "db-2"), List.of("db-2")))
                .isPresent();
    }

    /** Of rebuilding the first replica. */
    private static List<String> hazards(Map<String, String> unsaved, Health... replicas) {
        Component component = Examples.component(
                        0,
                        Stream.concat(Stream.of(Health.HEALTHY), Stream.of(replicas))
                                .toList())
                .with(Survey.of(unsaved, List.of()));
        return Examples.checkedForHazards(RebuildPlanner.plan(component, "db-1", "a copy"), component)
                .hazards()
                .stream()
                .map(Hazard::code)
                .toList();
    }
}
