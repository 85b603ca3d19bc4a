package dev.dbops.component;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each refusal comes before any request, so there is no Kubernetes here. */
class DebugContainerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            persistentVolumeClaim: {claimName: shared} | /data/db | other members may use
            hostPath: {path: /srv} | /data/db | other members may use
            nfs: {server: files, path: /} | /data/db | other members may use
            emptyDir: {} | /database | not on a volume
            """)
    void filesThatMayNotBeTheMembersOwnAreLeftAlone(String volume, String directory, String words) {
        assertThat(debugContainer(volume).obstacle(List.of(directory)))
                .hasValueSatisfying(why -> assertThat(why.reason()).contains(words));
    }

    @Test
    void aPartOfAVolumeIsFoundInTheWhole() {
        DebugContainer debugContainer = debugContainer("emptyDir: {}");

        assertThat(debugContainer.path("/data/db")).isEqualTo("/data/db");
        assertThat(debugContainer.path("/data/log/wal")).isEqualTo("/.dbops/data/logs/wal");
    }

    private static DebugContainer debugContainer(String volume) {
        List<Pod> pods = Stream.of("db-0", "db-1")
                .map(name -> new KubernetesSerialization().unmarshal("""
                        metadata: {name: %s}
                        spec:
                          nodeName: a
                          volumes: [{name: data, %s}]
                          containers:
                            - name: db
                              volumeMounts: [{name: data, mountPath: /data}, {name: data, mountPath: /data/log, subPath: logs}]
                        """.formatted(name, volume), Pod.class))
                .toList();
        ComponentState state = new ComponentState(
                null, new ClusterRef("default", "db"), "db", null, null, null, List.of(), pods, Set.of(), null, null);
        return new DebugContainer(state, pods.get(1), "db", "key");
    }
}
