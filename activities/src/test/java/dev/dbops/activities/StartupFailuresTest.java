package dev.dbops.activities;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Member;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Kubernetes;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StartupFailuresTest {
    private Duration now = Duration.ZERO;
    private final StartupFailures failures = new StartupFailures(Duration.ofMinutes(5), "db", () -> now);

    @Test
    void aMemberThatKeepsRunningOutOfMemoryEndsTheWaitAndIsNotAdvisedMoreTime() {
        assertThat(at(0, "db", 0, "OOMKilled", 137)).isEmpty();
        assertThat(at(40, "db", 1, "OOMKilled", 137)).get().asString().contains("once", "give it more memory");

        assertThatThrownBy(() -> at(110, "db", 2, "OOMKilled", 137))
                .hasMessageContaining("ran out of memory (OOMKilled, with a limit of 500M). Next: give it more memory")
                .hasMessageNotContaining("timeout");
    }

    @Test
    void aCrashLoopThatIsNeverSeenBetweenItsRunsEndsTheWait() {
        at(0, "db", 0, "Error", 1);
        at(40, "db", 1, "Error", 1);
        at(90, "db", 2, "Error", 1);

        assertThatThrownBy(() -> at(150, "db", 3, "Error", 1))
                .hasMessageStartingWith("db-0 has been restarted 3 times without coming up")
                .hasMessageContaining("exited with code 1");
    }

    @Test
    void aMemberThatCrashedAtFirstAndNowRecoversGetsItsFullTime() {
        at(0, "db", 0, "Error", 1);
        at(5, "db", 1, "Error", 1);
        at(40, "db", 3, "Error", 1);

        assertThat(at(290, "db", 3, "Error", 1)).isPresent();
    }

    @Test
    void restartsFromBeforeTheWaitOrOfASidecarDoNotCount() {
        at(0, "db", 9, "OOMKilled", 137);
        assertThat(at(200, "db", 9, "OOMKilled", 137)).isEmpty();

        at(200, "exporter", 0, "Error", 1);
        at(210, "exporter", 1, "Error", 1);
        assertThat(at(290, "exporter", 5, "Error", 1)).isEmpty();
    }

    private Optional<String> at(int seconds, String container, int restarts, String reason, int code) {
        now = Duration.ofSeconds(seconds);
        Pod pod = new KubernetesSerialization().unmarshal("""
                ---
                metadata: {name: db-0, namespace: shop, uid: u}
                spec: {containers: [{name: db, resources: {limits: {memory: 500M}}}, {name: exporter}]}
                status:
                  containerStatuses:
                    - {name: %s, restartCount: %d, state: {running: {}}, lastState: {terminated: {reason: %s, exitCode: %d}}}
                """.formatted(container, restarts, reason, code), Pod.class);
        ComponentState state = new ComponentState(
                new Kubernetes(null, null),
                null,
                "db",
                null,
                new StatefulSet(),
                pod.getSpec(),
                List.of("db-0"),
                List.of(pod),
                Set.of(),
                null,
                null);
        return failures.check(state, List.of(Member.absent("db-0")));
    }
}
