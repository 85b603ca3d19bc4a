package dev.dbops.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.FakeContainer;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** db-2 is removed from an etcd that db-1 leads. */
class MemberChangeTest {
    private static final String UNHEALTHY = "Error: etcdserver: unhealthy cluster";
    private static final List<Pod> PODS =
            Stream.of("db-2", "db-1", "db-0").map(MemberChangeTest::running).toList();

    private final List<String> asked = new ArrayList<>();

    @Test
    void aLeaderThatStillTakesARestartedPeerForInactiveIsPassedOver() {
        assertThat(remove(Map.of("db-1", UNHEALTHY))).isEqualTo("db-0");
        assertThat(asked).containsExactly("db-1", "db-0");
    }

    @Test
    void whenTheOthersAgreeTheLeavingMemberIsNotAsked() {
        assertThatThrownBy(() -> remove(Map.of("db-1", UNHEALTHY, "db-0", UNHEALTHY)))
                .hasMessageContaining("unhealthy cluster");
        assertThat(asked).containsExactly("db-1", "db-0");
    }

    @Test
    void afterATimeoutTheChangeIsNotSentAgain() {
        assertThatThrownBy(() -> remove(Map.of("db-1", "Error: etcdserver: request timed out")))
                .hasMessageContaining("timed out");
        assertThat(asked).containsExactly("db-1");
    }

    private String remove(Map<String, String> errors) {
        PodShell shell = (pod, container, command, input, limit) -> {
            asked.add(Pods.name(pod));
            String error = errors.getOrDefault(Pods.name(pod), "");
            return new PodShell.Result(error.isEmpty() ? 0 : 1, "", error);
        };
        ComponentState state = new ComponentState(
                new Kubernetes(null, shell), null, "db", null, null, null, null, PODS, null, null, null);
        return Pods.name(new Etcdctl(Pods.container(FakeContainer.POD, "db"))
                .changeMember(state, PODS.get(1), "db-2", "member", "remove", "1a"));
    }

    private static Pod running(String name) {
        return new PodBuilder(FakeContainer.POD)
                .editMetadata()
                .withName(name)
                .endMetadata()
                .withNewStatus()
                .addNewContainerStatus()
                .withName("db")
                .withNewState()
                .withNewRunning()
                .endRunning()
                .endState()
                .endContainerStatus()
                .endStatus()
                .build();
    }
}
