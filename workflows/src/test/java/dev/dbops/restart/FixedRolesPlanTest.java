package dev.dbops.restart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.scale.ScalePlanner;
import dev.dbops.steps.MovePrimary;
import dev.dbops.steps.PrimaryRestart;
import dev.dbops.template.TemplatePlanner;
import dev.dbops.template.UpgradeRequest;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FixedRolesPlanTest {
    private static final Target TARGET = Target.of("default", "db");

    private static Component fixed(Component component) {
        return Examples.with(component, Topology.FIXED_ROLES).with(Survey.STATELESS);
    }

    /** The primary db-0 in the component "db", and the replica db-1 in "read". */
    private static Cluster inTwoWorkloads(Map<String, String> unsaved) {
        Component primary = fixed(Examples.healthy(0, 1)).with(Survey.of(unsaved, List.of()));
        Database.Source source = new Database.Source("db", primary.members().get(0));
        Database follows = new Database(
                "test",
                Topology.FIXED_ROLES,
                "db",
                List.of(),
                Map.of(),
                null,
                false,
                false,
                false,
                false,
                source,
                null);
        Component replicas = new Component(
                "read",
                primary.workload(),
                follows,
                List.of(Examples.member(1, Role.REPLICA, Health.HEALTHY)),
                Survey.of(unsaved, List.of()));
        return new Cluster(
                new ClusterRef("default", "db"),
                "",
                "",
                Availability.running(),
                List.of(primary, replicas),
                List.of(),
                List.of(),
                false,
                List.of(),
                List.of(),
                List.of());
    }

    private static Plan restart(Cluster cluster) {
        Plan plan = RestartPlanner.plan(RestartRequest.of(TARGET, Options.DEFAULT), cluster);
        return plan.then(PrimaryRestart.awaitFollowers(plan, cluster)).checkedForHazards(cluster, List.of());
    }

    @Test
    void inAnySizeThePrimaryRestartsLastWithNoSwitchoverAndADeclaredOutage() {
        Random random = new Random(24);
        for (int round = 0; round < 50; round++) {
            int size = 1 + random.nextInt(5);
            int primary = random.nextInt(size);
            Plan plan = restart(Examples.cluster(fixed(Examples.healthy(primary, size))));

            assertThat(plan.steps()).hasSize(size + 1).noneMatch(MovePrimary.class::isInstance);
            assertThat(plan.steps().get(size - 1).name()).isEqualTo("restart db-" + primary);
            assertThat(plan.hazards()).extracting(Hazard::code).containsExactly("outage");
        }
    }

    @Test
    void replicasInTheirOwnWorkloadGoFirstAndMustFollowAgainAtTheEnd() {
        assertThat(restart(inTwoWorkloads(Map.of())).steps())
                .extracting(Step::name)
                .containsExactly(
                        "restart db-1",
                        "wait until read is healthy",
                        "restart db-0",
                        "wait until db is healthy",
                        "wait until read is healthy");
    }

    @Test
    void scalingToZeroIsADeclaredOutage() {
        Component server = fixed(Examples.healthy(0, 1));

        assertThat(ScalePlanner.plan(server, 0, null)
                        .checkedForHazards(Examples.cluster(server), List.of())
                        .hazards())
                .extracting(Hazard::code)
                .containsExactly("outage");
    }

    @Test
    void onlyThePrimaryNeedsAPersistentVolume() {
        assertThat(restart(inTwoWorkloads(Map.of("db-1", "has no persistent volume")))
                        .hazards())
                .noneMatch(Hazard::refuses);
        assertThat(restart(inTwoWorkloads(Map.of("db-0", "has no persistent volume")))
                        .hazards())
                .anyMatch(hazard -> hazard.is(HazardCode.DATA_LOSS));
    }

    @Test
    void anUpgradeCoversBothWorkloadsAndNeverThePrimaryAlone() {
        Cluster cluster = inTwoWorkloads(Map.of());

        assertThat(TemplatePlanner.plan(new UpgradeRequest(TARGET, Options.DEFAULT, "db:2", null, null), cluster)
                        .steps())
                .extracting(Step::name)
                .containsSubsequence("restart db-1", "restart db-0");
        assertThatThrownBy(() -> TemplatePlanner.plan(
                        new UpgradeRequest(Target.of("default", "db", "db"), Options.DEFAULT, "db:2", null, null),
                        cluster))
                .hasMessageContaining("add --component read");
    }
}
