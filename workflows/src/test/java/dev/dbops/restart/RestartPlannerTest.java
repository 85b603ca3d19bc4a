package dev.dbops.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.plan.Step;
import dev.dbops.temporal.FirstRelease;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestartPlannerTest {
    @Test
    void aPoolerGoesLastButInARunThatTheFirstReleaseBegan() {
        assertThat(order()).containsExactly("wait until postgresql is healthy", "wait until pgbouncer is healthy");
        assertThat(FirstRelease.plans(RestartPlannerTest::order))
                .containsExactly("wait until pgbouncer is healthy", "wait until postgresql is healthy");
    }

    private static List<String> order() {
        Component like = Examples.healthy(0, 3);
        List<Component> components = Stream.of("pgbouncer", "postgresql")
                .map(name -> new Component(name, like.workload(), like.database(), like.members()))
                .toList();
        Cluster cluster = new Cluster(
                new ClusterRef("default", "db"),
                "",
                "",
                Availability.running(),
                components,
                List.of(),
                List.of(),
                false,
                List.of("pgbouncer"),
                List.of(),
                List.of());
        return RestartPlanner.plan(RestartRequest.of(Target.of("default", "db"), Options.DEFAULT), cluster)
                .steps()
                .stream()
                .map(Step::name)
                .filter(name -> name.startsWith("wait until "))
                .toList();
    }
}
