package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartTest extends SimulatedTest {
    @Test
    void replicasGoFirstAndThePrimaryLastAfterOneSwitchover() {
        namespace.create(Manifests.cluster("db", 3));

        succeed("restart db");

        assertThat(namespace.chronicle().departed()).containsExactly("db-2", "db-1", "db-0");
        assertThat(namespace.chronicle().departures())
                .noneMatch(departure -> departure.wasPrimary() || departure.othersDown() > 0);
        assertThat(namespace.chronicle().promoted()).containsExactly("db-1");
        assertThat(changes()).noneMatch(call -> call.writes(Kind.STATEFUL_SET));
    }

    @Test
    void aDeploymentRollsByATemplateAnnotation() {
        namespace.create(Manifests.proxy("proxy", "proxy", 2));
        List<String> before = namespace.all(Pod.class).stream().map(Pods::name).toList();

        succeed("restart proxy");

        assertThat(namespace.all(Pod.class))
                .hasSize(2)
                .allMatch(Pods::ready)
                .noneMatch(pod -> before.contains(Pods.name(pod)));
        assertThat(dbops("list proxy").json().get("items")).hasSize(1);
    }

    @Test
    void skippedTimeIsSeenByWorkflows() {
        try (Sandbox own = new Sandbox()) {
            own.kubernetes().namespace("default").create(Manifests.cluster("db", 2));
            expect(0, own.dbops("switchover", "db", "-o", "json"));
            Instant tomorrow = own.temporal().now().plus(Duration.ofDays(1));

            own.temporal().skip(Duration.ofDays(1));

            assertThat(expect(0, own.dbops("switchover", "db", "-o", "json")).createdAt())
                    .isAfterOrEqualTo(tomorrow);
        }
    }
}
