package dev.dbops.platform.kubeblocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Availability;
import dev.dbops.kubernetes.Patch;
import dev.dbops.platform.Document;
import dev.dbops.platform.kubeblocks.Stopping.StopField;
import dev.dbops.platform.kubeblocks.Stopping.StopSnapshot;
import dev.dbops.steps.WorkloadActivities.Size;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterStateTest {
    private static final String SNAPSHOT = "kubeblocks.io/snapshot-for-start";

    private static Document cluster(String phase, String spec, Map<String, String> annotations) {
        GenericKubernetesResource resource = new GenericKubernetesResource();
        resource.setMetadata(new ObjectMetaBuilder()
                .withName("shop")
                .withGeneration(2L)
                .withAnnotations(annotations)
                .build());
        String json = "{'spec': %s, 'status': {'observedGeneration': 2, 'phase': '%s'}}".formatted(spec, phase);
        return new Document(resource, Document.parse(json.replace('\'', '"')));
    }

    private static ClusterObject.Draft draft(int proxy, int db, String snapshot) {
        String spec = "{'componentSpecs': [{'name': 'proxy', 'replicas': %d}, {'name': 'db', 'replicas': %d}]}"
                .formatted(proxy, db);
        Document cluster = cluster("Running", spec, Map.of(SNAPSHOT, snapshot));
        return new ClusterObject.Draft(cluster, cluster.at("/spec").deepCopy(), new Patch());
    }

    @Test
    void aStaleSnapshotGivesWayToThePresentSizeAndIsWrittenAsGoWouldWriteIt() {
        ClusterObject.Draft draft = draft(0, 5, "{\"db\":3,\"proxy\":2}");
        new StopSnapshot().stop(draft, List.of("proxy", "db"));
        assertThat(draft.patch().at("/metadata/annotations").path(SNAPSHOT).asText())
                .isEqualTo("{\"db\":5,\"proxy\":2}");
        assertThat(draft.component("db").path("replicas").asInt()).isZero();
    }

    @Test
    void theSnapshotStaysUntilTheLastComponentIsStarted() {
        ClusterObject.Draft first = draft(0, 0, "{\"db\":3,\"proxy\":2}");
        new StopSnapshot().start(first, List.of(new Size("db", 3)));
        assertThat(first.patch().at("/metadata/annotations").has(SNAPSHOT)).isFalse();

        ClusterObject.Draft last = draft(0, 3, "{\"db\":3,\"proxy\":2}");
        new StopSnapshot().start(last, List.of(new Size("proxy", 2)));
        assertThat(last.patch().at("/metadata/annotations").path(SNAPSHOT).isNull())
                .isTrue();
    }

    @Test
    void aMalformedSnapshotRecordsNoSize() {
        ClusterObject.Draft draft = draft(0, 0, "{db");
        assertThat(new StopSnapshot().recorded(draft.before(), draft.component("db")))
                .isNull();
    }

    @Test
    void anUpdatingClusterIsWaitedForUnlessOurOwnHoldKeepsItSo() {
        Availability updating = Phases.of(cluster("Updating", "{}", Map.of()), new StopSnapshot());
        assertThat(updating.allows()).containsExactly(Availability.Need.RUNNING_OR_UPDATING);
        assertThat(updating.passing()).isTrue();
        assertThat(Phases.of(cluster("Updating", "{}", Map.of("held-rollout.dbops.dev/db", "{}")), new StopField())
                        .allows())
                .contains(Availability.Need.RUNNING);
    }

    @Test
    void aShardedClusterIsRefusedRatherThanHalfStopped() {
        Availability sharded =
                Phases.of(cluster("Running", "{'shardings': [{'name': 'a'}]}", Map.of()), new StopField());
        assertThat(sharded.obstacleTo(Availability.Need.STOPPABLE).orElseThrow())
                .contains("shards");
        assertThat(sharded.passing()).isFalse();
    }
}
