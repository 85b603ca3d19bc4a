package dev.dbops.platform.cloudnativepg;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Obstacle;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our own Clusters, with the statuses that the real operator gave in the lab. */
class ClusterObjectTest {
    static ClusterObject cluster(String annotations, String spec, String status) {
        return ClusterObject.of(new KubernetesSerialization()
                .unmarshal("""
                apiVersion: postgresql.cnpg.io/v1
                kind: Cluster
                metadata: {name: pg, annotations: {%s}}
                spec: {instances: 3, imageName: 'pg:17.2', %s}
                status: {image: 'pg:17.2', currentPrimary: pg-2, instanceNames: [pg-1, pg-10, pg-2], %s}
                """.formatted(annotations, spec, status), GenericKubernetesResource.class));
    }

    static ClusterObject healthy() {
        return cluster("", "", "targetPrimary: pg-2, phase: " + ClusterObject.HEALTHY);
    }

    static Pod pod(String name, String image, String role) {
        return new KubernetesSerialization().unmarshal("""
                metadata: {name: %s, labels: {cnpg.io/instanceRole: %s}}
                spec: {containers: [{name: postgres, image: '%s'}]}
                status: {conditions: [{type: Ready, status: 'True'}]}
                """.formatted(name, role, image), Pod.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~                                      | pg-2 | Cluster in healthy state                    | RUNNING RUNNING_OR_UPDATING STARTABLE STOPPABLE
            cnpg.io/hibernation: 'on'               | pg-2 | Cluster in healthy state                    | STARTABLE STOPPABLE
            ~~                                      | pg-2 | Waiting for the instances to become active  | RUNNING RUNNING_OR_UPDATING STARTABLE
            ~~                                      | pg-1 | Switchover in progress                      | ~~
            ~~                                      | pg-2 | Upgrading Postgres major version            | ~~
            cnpg.io/fencedInstances: '["pg-1"]'     | pg-2 | Cluster in healthy state                    | ~~
            cnpg.io/fencedInstances: '[]'           | pg-2 | Cluster in healthy state                    | RUNNING RUNNING_OR_UPDATING STARTABLE STOPPABLE
            cnpg.io/reconciliationLoop: disabled    | pg-2 | Cluster in healthy state                    | ~~
            """)
    void whatItsStateAllows(String annotation, String target, String phase, String needs) {
        Availability state = cluster(annotation, "", "targetPrimary: " + target + ", phase: " + phase)
                .availability();

        assertThat(Stream.of(Availability.Need.values())
                        .filter(need -> need != Availability.Need.ANY
                                && state.obstacleTo(need).isEmpty())
                        .map(Enum::name)
                        .collect(joining(" ")))
                .isEqualTo(needs);
    }

    @Test
    void anInstanceThatIsNotReadyOrHasNoPodRulesOutScaling() {
        List<Pod> pods = Stream.of("pg-1", "pg-2", "pg-10")
                .map(name -> pod(name, "pg:17.2", "replica"))
                .toList();

        assertThat(healthy().scalingObstacle(pods)).isEmpty();
        assertThat(healthy().scalingObstacle(pods.subList(0, 2)).orElseThrow().reason())
                .startsWith("pg-10 is not Ready");
        pods.get(0).getStatus().getConditions().get(0).setStatus("False");
        assertThat(healthy().scalingObstacle(pods).orElseThrow().reason()).startsWith("pg-1 is not Ready");
    }

    @Test
    void aLoneInstanceThatIsRestartedWithinItsPodIsOutdatedUntilThatHasEnded() {
        Pod marked = pod("pg-2", "pg:17.2", "primary");
        marked.getMetadata().setAnnotations(Map.of(ClusterObject.RESTARTED_AT, "now"));

        for (String phase : List.of(ClusterObject.RESTARTING_PRIMARY, ClusterObject.HEALTHY)) {
            ClusterObject lone = cluster(ClusterObject.RESTARTED_AT + ": now", "", "phase: " + phase);
            ((ObjectNode) lone.spec()).put("instances", 1);

            assertThat(lone.outdated(List.of(marked))).hasSize(phase.equals(ClusterObject.HEALTHY) ? 0 : 1);
        }
    }

    @Test
    void theNewestReplicaIsTheOneToLeave() {
        assertThat(healthy().expected()).containsExactly("pg-2", "pg-1", "pg-10");
    }

    @Test
    void aPodIsJudgedAsTheOperatorMadeItAndNotAsAdmissionLeftIt() {
        Pod mirrored = pod("pg-1", "mirror/pg:17.2", "replica");
        mirrored.getMetadata()
                .setAnnotations(Map.of(
                        "cnpg.io/podSpec", "{\"containers\": [{\"name\": \"postgres\", \"image\": \"pg:17.2\"}]}"));

        assertThat(healthy().outdates(mirrored)).isFalse();
        assertThat(healthy().outdates(pod("pg-1", "pg:17.1", "replica"))).isTrue();
        assertThat(cluster("", "resources: {requests: {cpu: 1}}", "").outdates(mirrored))
                .isTrue();
        assertThat(cluster(ClusterObject.RESTARTED_AT + ": now", "", "").outdates(mirrored))
                .isTrue();
    }

    @Test
    void thePhaseOutdatesThePrimaryUnlessItIsLeftOverFromAChangeThatWasTakenBack() {
        ClusterObject waiting = cluster("", "", "phase: Waiting for user action");
        Pod primary = pod("pg-2", "pg:17.2", "primary");

        assertThat(waiting.outdated(List.of(primary, pod("pg-1", "pg:17.2", "replica"))))
                .containsExactly("pg-2");
        assertThat(waiting.outdated(List.of(primary, pod("pg-1", "pg:17.3", "replica"))))
                .containsExactly("pg-1");
    }

    @ParameterizedTest
    @CsvSource({
        "pg:17.6, ''",
        "mirror:5000/pg:17-bookworm@sha256:0123, ''",
        "pg:18.1, major version",
        "pg:16, major version",
        "pg:latest, begins with PostgreSQL's version",
        "mirror:17/pg, begins with PostgreSQL's version"
    })
    void onlyAnImageOfTheSameMajorVersionIsTaken(String image, String words) {
        Optional<String> obstacle = Instances.imageObstacle(healthy(), image).map(Obstacle::reason);

        assertThat(obstacle.isEmpty()).isEqualTo(words.isEmpty());
        assertThat(obstacle.orElse("")).contains(words);
    }
}
