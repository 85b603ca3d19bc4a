package dev.dbops.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FailoverPlannerTest {
    /** A position that stands for a member which does not answer. */
    private static final int LOST = -1;

    @Provide
    Arbitrary<List<Integer>> positions() {
        return Arbitraries.integers()
                .between(LOST, 3)
                .list()
                .ofMinSize(2)
                .ofMaxSize(7)
                .filter(all -> Collections.max(all) > LOST);
    }

    @Property(tries = 200, seed = "1")
    void theMostAdvancedIsPromotedAndEveryLostMemberIsFencedFirst(@ForAll("positions") List<Integer> positions) {
        Promotion promotion = FailoverPlanner.decide(outage(positions), null);
        int best = Collections.max(positions);

        assertThat(promotion.candidate().name()).isEqualTo("db-" + positions.indexOf(best));
        assertThat(promotion.fenced()).isEqualTo(names(positions, at -> at == LOST));
        assertThat(promotion.alternatives()).isSubsetOf(names(positions, at -> at == best));
        List<String> steps = FailoverPlanner.plan(outage(positions), null, List.of()).steps().stream()
                .map(step -> step.label().key().split(" ", -1)[0])
                .toList();
        assertThat(steps)
                .containsSubsequence(
                        positions.contains(LOST)
                                ? List.of("take-over-queue", "fence", "promote")
                                : List.of("take-over-queue", "promote"));
    }

    @Property(tries = 300, seed = "2")
    void whoeverIsPromotedNoWriteIsOverwrittenAndLossIsRefusedUnlessDisproved(
            @ForAll("positions") List<Integer> positions, @ForAll @IntRange(max = 6) int pick) {
        int ordinal = pick % positions.size();
        int own = positions.get(ordinal);
        Assume.that(own != LOST);
        Outage outage = outage(positions);
        Promotion promotion = FailoverPlanner.decide(outage, "db-" + ordinal);
        List<String> mayHaveMore = names(positions, at -> at == LOST || at > own);

        assertThat(promotion.fenced()).isEqualTo(mayHaveMore).isEqualTo(promotion.diverged());
        assertThat(promotion.followers())
                .hasSize(positions.size() - mayHaveMore.size() - 1)
                .doesNotContain("db-" + ordinal);
        assertThat(promotion.alternatives()).isEmpty();
        assertThat(hazards(outage, "db-" + ordinal).stream()
                        .anyMatch(hazard -> hazard.is(HazardCode.DATA_LOSS) && hazard.refuses()))
                .isEqualTo(!mayHaveMore.isEmpty());
    }

    @Property(tries = 200, seed = "3")
    void aMemberThatCannotBeFencedRefusesTheFailoverOnlyIfItMustBe(
            @ForAll("positions") List<Integer> positions, @ForAll @IntRange(max = 6) int pick) {
        int ordinal = pick % positions.size();
        Outage plain = outage(positions);
        Outage outage = new Outage(
                plain.component(),
                plain.survivors(),
                Map.of("db-" + ordinal, "its node is lost"),
                List.of(),
                List.of());

        if (positions.get(ordinal) == LOST) {
            assertThatThrownBy(() -> FailoverPlanner.decide(outage, null))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("its node is lost");
        } else {
            assertThat(FailoverPlanner.decide(outage, null)).isEqualTo(FailoverPlanner.decide(plain, null));
        }
    }

    @Property(tries = 300, seed = "4")
    void aDecisionHoldsOnlyWhileNoFollowerHasMoreThanTheCandidate(
            @ForAll("positions") List<Integer> positions,
            @ForAll @IntRange(max = 6) int pick,
            @ForAll @IntRange(min = LOST, max = 5) int moved) {
        Promotion planned = FailoverPlanner.decide(outage(positions), null);
        int ordinal = pick % positions.size();
        Assume.that(planned.followers().contains("db-" + ordinal));
        List<Integer> later = new ArrayList<>(positions);
        later.set(ordinal, moved);

        if (moved == LOST || moved > Collections.max(positions)) {
            assertThatThrownBy(() -> FailoverPlanner.requireUnchanged(outage(later), planned))
                    .hasMessageContaining("have changed");
        } else {
            FailoverPlanner.requireUnchanged(outage(later), planned);
        }
    }

    @Test
    void aRunningMemberThatDoesNotAnswerMayBeABusyPrimary() {
        Component component = Examples.component(-1, List.of(Health.UNKNOWN, Health.AILING));
        Survivors survivors = outage(List.of(LOST, 1)).survivors();

        assertThatThrownBy(() ->
                        FailoverPlanner.decide(new Outage(component, survivors, Map.of(), List.of(), List.of()), null))
                .hasMessageContaining("dbops.dev/hung=true");
        assertThat(FailoverPlanner.decide(new Outage(component, survivors, Map.of(), List.of("db-0"), List.of()), null)
                        .fenced())
                .containsExactly("db-0");
    }

    @Test
    void everyMemberAnsweringIsNoProofIfTheDatabaseDoubtsIt() {
        Outage all = outage(List.of(1, 1));
        Survivors doubted =
                new Survivors(all.survivors().members(), List.of(), "", null, "a member is outside", List.of());

        assertThat(hazards(all, null)).isEmpty();
        assertThat(hazards(new Outage(all.component(), doubted, Map.of(), List.of(), List.of()), null))
                .singleElement()
                .matches(Hazard::refuses);
    }

    @Test
    void aPrimaryThatWouldWaitForAFencedStandbyIsRefused() {
        Survey strict =
                new Survey(Map.of(), List.of(), new Survey.WriteQuorum(2, "synchronous_mode_strict"), null, null);

        assertThat(hazards(outage(List.of(LOST, 1)).with(strict), null))
                .anyMatch(hazard -> hazard.is(HazardCode.BLOCKS_WRITES));
        assertThat(hazards(outage(List.of(LOST, 1, 1)).with(strict), null))
                .noneMatch(hazard -> hazard.is(HazardCode.BLOCKS_WRITES));
    }

    @Test
    void fencedMembersRejoinInTheirControllersOrderAndOnlyBesideAPrimary() {
        Fence fence = new Fence("failover-1", true, "db-2", null);
        RejoinActivities.Fences fences =
                new RejoinActivities.Fences(Map.of("db-0", fence, "db-1", fence), FreshCopy.ALWAYS);
        List<Health> healths = List.of(Health.DOWN, Health.DOWN, Health.HEALTHY);
        Component ordered = Examples.component(2, healths, Workload.Trait.STOPS_IN_ORDER);

        assertThat(RejoinPlanner.plan(ordered, fences, List.of("db-1", "db-0")).steps())
                .extracting(Step::name)
                .startsWith(
                        "remove the fence of db-0",
                        "give db-0 a fresh copy of the data",
                        "wait until db-0 follows the primary",
                        "remove the fence of db-1");
        assertThatThrownBy(() -> RejoinPlanner.plan(ordered, fences, List.of("db-1")))
                .hasMessageContaining("db-0 must rejoin first");
        assertThatThrownBy(() -> RejoinPlanner.plan(Examples.component(-1, healths), fences, List.of("db-0")))
                .hasMessageContaining("could become primary again");
    }

    private static List<Hazard> hazards(Outage outage, String candidate) {
        return Examples.checkedForHazards(FailoverPlanner.plan(outage, candidate, List.of()), outage.component())
                .hazards();
    }

    private static Outage outage(List<Integer> positions) {
        Component component = Examples.component(
                -1,
                positions.stream()
                        .map(at -> at == LOST ? Health.DOWN : Health.AILING)
                        .toList());
        List<Survivor> survivors = IntStream.range(0, positions.size())
                .boxed()
                .filter(ordinal -> positions.get(ordinal) != LOST)
                .sorted(Comparator.comparing(ordinal -> -positions.get(ordinal)))
                .map(ordinal -> {
                    Map<String, String> lacks = new TreeMap<>();
                    names(positions, at -> at > positions.get(ordinal))
                            .forEach(other -> lacks.put(other, "some writes"));
                    return new Survivor(
                            "db-" + ordinal, "position " + positions.get(ordinal), null, null, lacks, List.of());
                })
                .toList();
        return new Outage(
                component,
                new Survivors(survivors, List.of(), "no quorum", null, null, List.of()),
                Map.of(),
                List.of(),
                List.of());
    }

    private static List<String> names(List<Integer> positions, IntPredicate test) {
        return IntStream.range(0, positions.size())
                .filter(ordinal -> test.test(positions.get(ordinal)))
                .mapToObj(ordinal -> "db-" + ordinal)
                .toList();
    }
}
