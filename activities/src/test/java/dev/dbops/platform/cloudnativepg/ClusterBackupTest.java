package dev.dbops.platform.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Document;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            priority: 0                            | {}                       | pg-2      | pg-2, the primary
            priority: 0                            | {}                       | pg-1 pg-2 |
            priority: 0                            | {target: primary}        | pg-1 pg-2 | pg-2, the primary
            backup: {target: primary}              | {}                       | pg-1 pg-2 | pg-2, the primary
            backup: {target: primary}              | {target: prefer-standby} | pg-1 pg-2 |
            postgresql: {synchronous: {number: 1}} | {}                       | pg-1 pg-2 | commits wait
            """)
    void aColdSnapshotIsAnOutageWhereItStopsAnInstanceThatWritesNeed(
            String cluster, String backup, String ready, String outage) throws IOException {
        Optional<String> found = new ClusterBackup(
                        null, ClusterObjectTest.cluster("", cluster, "targetPrimary: pg-2"), null)
                .outage(
                        yaml(backup),
                        Stream.of(ready.split(" "))
                                .map(name -> ClusterObjectTest.pod(name, "pg:17.2", "replica"))
                                .toList());

        assertThat(found.isPresent()).isEqualTo(outage != null);
        found.ifPresent(words -> assertThat(words).contains(outage));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            method: volumeSnapshot               | started   | pg-1 | true
            method: volumeSnapshot               | completed | pg-1 | false
            method: volumeSnapshot               | started   | pg-2 | false
            method: volumeSnapshot, online: true | started   | pg-1 | false
            method: plugin                       | started   | pg-1 | false
            """)
    void onlyTheFenceOfAColdSnapshotThatIsUnderWayPassesByItself(String spec, String phase, String pod, boolean passes)
            throws IOException {
        ClusterObject fenced = ClusterObjectTest.cluster(
                "cnpg.io/fencedInstances: '[\"pg-1\"]'", "backup: {volumeSnapshot: {online: false}}", "");
        GenericKubernetesResource backup = new YAMLMapper()
                .readValue(
                        "{spec: {cluster: {name: pg}, %s}, status: {phase: %s, instanceID: {podName: %s}}}"
                                .formatted(spec, phase, pod),
                        GenericKubernetesResource.class);

        assertThat(new ClusterBackup(null, fenced, null).fences(Document.of(backup)))
                .isEqualTo(passes);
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
