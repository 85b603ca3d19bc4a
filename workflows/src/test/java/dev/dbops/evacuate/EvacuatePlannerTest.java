package dev.dbops.evacuate;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Topology;
import dev.dbops.evacuate.EvacuatePlanner.ConfirmLeft;
import dev.dbops.evacuate.EvacuatePlanner.MoveOff;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvacuatePlannerTest {
    @Test
    void allThatCanMoveDoesAndThePrimaryOnlyAfterASwitchoverToAMemberElsewhere() {
        Random random = new Random(17);
        for (int round = 0; round < 3000; round++) {
            int size = 1 + random.nextInt(5);
            Component component = Examples.healthy(random.nextInt(size), size);
            String primary = component.primary().orElseThrow().name();
            boolean operated = random.nextBoolean();
            List<MembersOnNode.Entry> residents = component.memberNames().stream()
                    .filter(name -> random.nextInt(4) > 0)
                    .map(name -> new MembersOnNode.Entry(
                            "db", name, random.nextInt(3) == 0 ? "has a local volume" : null, null, operated))
                    .toList();
            Set<String> here =
                    residents.stream().map(MembersOnNode.Entry::member).collect(Collectors.toCollection(HashSet::new));
            Set<String> tied = residents.stream()
                    .filter(each -> each.whyUnschedulable() != null || size == 1)
                    .map(MembersOnNode.Entry::member)
                    .collect(toSet());
            boolean primaryHere = here.contains(primary);

            Plan plan = plan(component, residents, false);

            for (Step step : plan.steps()) {
                if (step instanceof EvacuatePlanner.SwitchOverOffNode) {
                    assertThat(here).as("round %d", round).hasSizeLessThan(size);
                    primaryHere = false;
                } else if (step instanceof MoveOff move) {
                    String member = move.restart().pods().get(0).name();
                    assertThat(move.restart().pods()).hasSize(1);
                    assertThat(here.remove(member) && !tied.contains(member))
                            .as("round %d", round)
                            .isTrue();
                    assertThat(member.equals(primary) && primaryHere)
                            .as("round %d", round)
                            .isFalse();
                }
            }
            assertThat(primaryHere && here.size() < size)
                    .as("round %d leaves a primary that could go", round)
                    .isFalse();
            assertThat(here)
                    .as("round %d", round)
                    .allMatch(member -> tied.contains(member) || (member.equals(primary) && here.size() == size));
            assertThat(plan.warnings())
                    .filteredOn(note -> note.contains("will be left"))
                    .hasSameSizeAs(here);
            assertThat(plan.steps()).last().isInstanceOf(ConfirmLeft.class);
        }
    }

    @Test
    void forThePrimaryAloneOneReplicaGoesAheadOnlyIfNoneIsElsewhere() {
        Component component = Examples.healthy(0, 3);

        assertThat(plan(component, residents("db-0", "db-1", "db-2"), true).steps())
                .hasExactlyElementsOfTypes(MoveOff.class, EvacuatePlanner.SwitchOverOffNode.class, ConfirmLeft.class);
        assertThat(plan(component, residents("db-0", "db-1"), true).steps())
                .hasExactlyElementsOfTypes(EvacuatePlanner.SwitchOverOffNode.class, ConfirmLeft.class);
        assertThat(plan(component, residents("db-1"), true).steps()).hasExactlyElementsOfTypes(ConfirmLeft.class);
    }

    @Test
    void aQuorumOfTwoHandsOverButLosesNoMember() {
        Plan plan = plan(Examples.with(Examples.healthy(0, 2), Topology.QUORUM), residents("db-0"), false);

        assertThat(plan.steps())
                .hasAtLeastOneElementOfType(EvacuatePlanner.SwitchOverOffNode.class)
                .doesNotHaveAnyElementsOfTypes(MoveOff.class);
    }

    @Test
    void anOperatorThatAnswersACordonNeverSeesTheLastReplicaLeaveBeforeTheSwitchover() {
        Component component = Examples.healthy(0, 3);

        assertThat(plan(component, operated("db-0", "db-1"), false).steps())
                .extracting(Step::name)
                .startsWith(
                        "switch db over to a member that is not on node", "move db-1 off node", "move db-0 off node");
        assertThat(plan(component, operated("db-0", "db-1", "db-2"), false).steps())
                .extracting(step -> step.getClass().getSimpleName())
                .startsWith("MoveOff", "SwitchOverOffNode", "MoveOff", "MoveOff");
    }

    @Test
    void withBothOfTwoOnTheNodeMovingTheReplicaWaitsForThePrimarysApproval() {
        Component component = Examples.healthy(0, 2);

        Plan plan = plan(component, operated("db-0", "db-1"), false);

        assertThat(plan.steps().get(0).impact(Examples.cluster(component)).touchesPrimary())
                .isTrue();
        assertThat(plan.warnings()).anyMatch(note -> note.contains("PgBouncer is not paused"));
    }

    @Test
    void beforeTheCordonThereIsOnlyASwitchover() {
        Plan plan = EvacuatePlanner.plan(
                new EvacuateRequest(Target.of("default", "db"), Options.DEFAULT, "node", true, true),
                Examples.cluster(Examples.healthy(0, 3)),
                new MembersOnNode("node", false, operated("db-0", "db-1")));

        assertThat(plan.steps()).hasExactlyElementsOfTypes(EvacuatePlanner.SwitchOverOffNode.class, ConfirmLeft.class);
    }

    private static List<MembersOnNode.Entry> operated(String... names) {
        return Stream.of(names)
                .map(name -> new MembersOnNode.Entry("db", name, null, null, true))
                .toList();
    }

    private static List<MembersOnNode.Entry> residents(String... names) {
        return Stream.of(names)
                .map(name -> new MembersOnNode.Entry("db", name, null, null, false))
                .toList();
    }

    private static Plan plan(Component component, List<MembersOnNode.Entry> residents, boolean primaryOnly) {
        return EvacuatePlanner.plan(
                new EvacuateRequest(Target.of("default", "db"), Options.DEFAULT, "node", primaryOnly),
                Examples.cluster(component),
                new MembersOnNode("node", true, residents));
    }
}
