package dev.dbops.engine.postgres.patroni;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.PodId;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatroniSwitchoverTest {
    private static final String LOCK_HOLDER = "{\"state\":\"running\",\"role\":\"primary\"}";

    @Test
    void aFailedSwitchoverIsPermanentWhileTheOldPrimaryHoldsTheLeaderLock() {
        assertThatThrownBy(() -> switchOver("503\nSwitchover failed", LOCK_HOLDER))
                .isInstanceOf(PermanentFailure.class)
                .hasMessage("Patroni refused the switchover (503): Switchover failed; pg-0 is still primary");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"state\":\"running\",\"role\":\"replica\"}",
                "{\"state\":\"running\",\"role\":\"primary\",\"cluster_unlocked\":true}"
            })
    void aReportedFailureIsNotFinalOnceTheOldPrimaryHasGivenUpTheLock(String oldPrimary) {
        assertThatCode(() -> switchOver("503\nSwitchover failed", oldPrimary)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"503\nSwitchover status unknown", "412\nleader name does not match", "0\n"})
    void aSwitchoverThatMayHaveHappenedIsNotRefused(String reply) {
        assertThatCode(() -> switchOver(reply, LOCK_HOLDER)).doesNotThrowAnyException();
    }

    @Test
    void onlyKnownPhrasesOfAReplyAreQuoted() {
        assertThatThrownBy(() -> switchOver(
                        "412\nswitchover is not possible: no good candidates have been found hunter2", LOCK_HOLDER))
                .hasMessageContaining("(412): switchover is not possible: no good candidates have been found;")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anUnknownReplyGivesTheStatusAndTheCommandThatShowsTheLog() {
        assertThatThrownBy(() -> switchOver("400\npassword=hunter2", LOCK_HOLDER))
                .isInstanceOf(PermanentFailure.class)
                .hasMessage(
                        "Patroni refused the switchover (400): see 'kubectl logs -n shop pg-0 -c patroni' for the reason; pg-0 is still primary");
    }

    /** The fake server stands in for an API server whose proxy gives no JSON, so every call goes through the shell. */
    private static void switchOver(String reply, String oldPrimary) throws IOException {
        PodShell shell = (pod, container, command, input, limit) ->
                new PodShell.Result(0, command.contains("/switchover") ? reply : "200\n" + oldPrimary, "");
        try (FakePatroni server = FakePatroni.plain()) {
            switchOver(server.port(), shell);
        }
    }

    /** Switches over from pg-0 to pg-1. */
    static void switchOver(int apiPort, PodShell shell) {
        List<Pod> pods = Stream.of(0, 1)
                .map(ordinal -> new PodBuilder()
                        .withNewMetadata()
                        .withNamespace("shop")
                        .withName("pg-" + ordinal)
                        .withUid("uid-" + ordinal)
                        .endMetadata()
                        .build())
                .toList();
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl("http://127.0.0.1:" + apiPort)
                .build();
        try (Kubernetes kubernetes = new Kubernetes(Kubernetes.builder(config).build(), shell)) {
            ComponentState state = new ComponentState(
                    kubernetes, new ClusterRef("shop", "pg"), "pg", null, null, null, null, pods, null, null, null);
            Handover handover = new Handover(new PodId("pg-0", "uid-0"), new PodId("pg-1", "uid-1"), List.of(), 0);
            new Patroni(new ContainerBuilder().withName("patroni").build())
                    .handOver(state, handover, "key", Duration.ofMinutes(1));
        }
    }
}
