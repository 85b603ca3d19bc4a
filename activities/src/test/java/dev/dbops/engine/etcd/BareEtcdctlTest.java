package dev.dbops.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.PodShell;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.Serialization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** etcd in an image with no shell. */
class BareEtcdctlTest {
    @Test
    void theFlagsComeFromThePodWithItsVariablesFilledIn() {
        assertThat(command("--listen-client-urls=$(SCHEME)://$(IP):1,http://other:2", "ETCD_CERT_FILE", "/$(NAME).crt"))
                .isEqualTo("etcdctl --endpoints=https://10.0.0.7:1 --insecure-skip-tls-verify=true"
                        + " --insecure-transport=false --cert=/kv-1.crt version");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$(NAME).kv:2379", "$(SCHEME)://$(IP):2379", "localhost:2379,http://127.0.0.1:2379"})
    void aVariableThatNamesThePodItselfIsLeftToSpeak(String endpoints) {
        assertThat(command("--name=a", "ETCDCTL_ENDPOINTS", endpoints)).isEqualTo("etcdctl version");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kv:2379", "kv-10.kv:2379", "kv-1.kv:2379,kv-2.kv:2379", "$(UNKNOWN):2379"})
    void anotherMembersAnswerIsNeverTakenForThisOnes(String endpoints) {
        assertThatThrownBy(() -> command("--name=a", "ETCDCTL_ENDPOINTS", endpoints))
                .hasMessageContaining("points to a server other than kv-1");
    }

    private static String command(String flag, String variable, String value) {
        Pod pod = Serialization.unmarshal("""
                metadata: {name: kv-1}
                status: {podIP: 10.0.0.7}
                spec:
                  containers:
                    - name: etcd
                      command: [etcd, '%s']
                      env:
                        - {name: NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
                        - {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
                        - {name: SCHEME, value: https}
                        - {name: %s, value: '%s'}
                """.formatted(flag, variable, value), Pod.class);
        PodShell bare = (in, container, command, input, limit) -> command.get(0).equals("sh")
                ? new PodShell.Result(127, "", "there is no sh in the container")
                : new PodShell.Result(0, String.join(" ", command), "");
        return new Etcdctl(pod.getSpec().getContainers().get(0))
                .require(
                        new ComponentState(
                                new Kubernetes(null, bare), null, "kv", null, null, null, null, null, null, null, null),
                        pod,
                        "version");
    }
}
