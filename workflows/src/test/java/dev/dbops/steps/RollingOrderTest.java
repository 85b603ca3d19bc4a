package dev.dbops.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RollingOrderTest {
    @Property(seed = "1", tries = 300)
    void everyMemberGoesOnceTheDownOnesFirstAndAHealthyPrimaryLastAfterASwitchover(
            @ForAll @Size(min = 2, max = 7) List<Health> healths, @ForAll @IntRange(max = 6) int primary) {
        Component component = Examples.component(primary % healths.size(), healths);

        List<Step> steps = RollingOrder.of(component, member -> true).steps();

        List<List<Member>> batches = steps.stream()
                .filter(RestartMembers.class::isInstance)
                .map(step -> ((RestartMembers) step)
                        .pods().stream()
                                .map(pod -> component.member(pod.name()).orElseThrow())
                                .toList())
                .toList();
        List<Member> order = batches.stream().flatMap(List::stream).toList();
        assertThat(order).containsExactlyInAnyOrderElementsOf(component.members());
        assertThat(order.stream().map(member -> member.health() != Health.DOWN)).isSorted();
        assertThat(order.stream().map(Member::healthy)).isSorted();
        assertThat(batches)
                .allMatch(batch ->
                        batch.size() == 1 || batch.stream().allMatch(member -> member.health() == Health.DOWN));
        component
                .primary()
                .filter(Member::healthy)
                .ifPresent(leader -> assertThat(steps)
                        .endsWith(
                                MovePrimary.awayFrom("db", List.of(leader.name())),
                                new RestartMembers("db", List.of(leader.pod()), false)));
    }

    @Property(seed = "2", tries = 500)
    void aHealthyMemberMayGoOnlyWhileEveryOtherIsHealthy(@ForAll @Size(min = 2, max = 4) List<Health> others) {
        List<Health> healths =
                Stream.concat(others.stream(), Stream.of(Health.HEALTHY)).toList();

        Optional<Pending> obstacle =
                Disruption.whyNotDown(Examples.component(0, healths), List.of("db-" + others.size()));

        assertThat(obstacle.isEmpty()).isEqualTo(others.stream().allMatch(Health.HEALTHY::equals));
    }

    @Test
    void nothingGoesWhileAMembersHealthIsUnknownOrTheLabelsDisagree() {
        Component unknown = Examples.component(0, List.of(Health.HEALTHY, Health.UNKNOWN, Health.DOWN));
        Component doubted =
                Examples.with(Examples.healthy(0, 3), Topology.PRIMARY_AND_REPLICAS, "db-1 is labelled primary");

        assertThat(Disruption.whyNotDown(unknown, List.of("db-2")))
                .get()
                .asString()
                .startsWith("db-1 is UNKNOWN");
        assertThat(Disruption.whyNotDown(doubted, List.of("db-2"))).contains(new Pending("db-1 is labelled primary"));
    }

    @Test
    void aLaggingVoterStaysWhereTheQuorumNeedsIt() {
        Component component = Examples.component(0, List.of(Health.HEALTHY, Health.AILING, Health.LAGGING));

        assertThat(Disruption.whyNotDown(component, List.of("db-2"))).isEmpty();
        assertThat(Disruption.whyNotDownInQuorum(component, List.of("db-2")))
                .contains(new Pending("without db-2 there would be no quorum"));
    }

    @Test
    void thePlanDeclaresALoneMembersOutageAndARoleBlindOrder() {
        assertThat(Examples.checkedForHazards(
                                RollingOrder.of(Examples.healthy(0, 1), member -> true),
                                Examples.healthy(0, 1).with(Survey.STATELESS))
                        .warnings())
                .singleElement()
                .asString()
                .startsWith("outage");
        assertThat(RollingOrder.of(Examples.with(Examples.healthy(-1, 3), Topology.ROLE_BLIND), member -> true)
                        .warnings())
                .singleElement()
                .asString()
                .contains("role-blind");
    }
}
