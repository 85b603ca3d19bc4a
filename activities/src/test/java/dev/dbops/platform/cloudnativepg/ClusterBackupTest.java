package dev.dbops.platform.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.failure.Refusal;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ClusterBackupTest {
    private static final String ARCHIVER = "plugins: [{name: sidecar}, {name: barman, isWALArchiver: true}]";

    @Test
    void aClusterWithNoWayToBackUpHasNone() throws IOException {
        assertThat(backup("backup: {target: primary}", null)).isEmpty();
        assertThat(backup(ARCHIVER, "nightly")).isEmpty();
    }

    @Test
    void withNoScheduleTheOneWayInTheSpecIsTaken() throws IOException {
        assertThat(backup(ARCHIVER, null).orElseThrow().choose(Map.of()))
                .isEqualTo(yaml("{method: plugin, cluster: {name: pg}, pluginConfiguration: {name: barman}}"));
        assertThat(backup("backup: {volumeSnapshot: {}}", null).orElseThrow().choose(Map.of()))
                .isEqualTo(yaml("{method: volumeSnapshot, cluster: {name: pg}}"));
    }

    @Test
    void severalWaysAreRefusedUnlessOneIsNamed() throws IOException {
        Map<String, JsonNode> scheduled =
                new TreeMap<>(Map.of("hourly", yaml("{method: volumeSnapshot}"), "nightly", yaml("{method: plugin}")));
        ClusterBackup unnamed =
                backup("backup: {volumeSnapshot: {}}, " + ARCHIVER, null).orElseThrow();

        assertThatThrownBy(() -> unnamed.choose(Map.of())).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> unnamed.choose(scheduled)).hasMessageEndingWith("It has hourly, nightly");
        assertThat(backup(ARCHIVER, "scheduledbackup/hourly").orElseThrow().choose(scheduled))
                .isEqualTo(scheduled.get("hourly"));
    }

    private static Optional<ClusterBackup> backup(String spec, String choice) throws IOException {
        GenericKubernetesResource cluster = new YAMLMapper()
                .readValue("{metadata: {name: pg}, spec: {" + spec + "}}", GenericKubernetesResource.class);
        return ClusterBackup.of(null, ClusterObject.of(cluster), choice).map(ClusterBackup.class::cast);
    }

    private static JsonNode yaml(String text) throws IOException {
        return new YAMLMapper().readTree(text);
    }
}
