package dev.dbops.platform.kubeblocks;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Writers;
import dev.dbops.platform.Document;
import dev.dbops.steps.WorkloadActivities.Size;
import dev.dbops.temporal.Payloads;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How a version of KubeBlocks records that components are stopped, and from which phases it stops and starts them. */
sealed interface Stopping {
    /** Returns the number of pods that a component with this spec should have now, which is 0 while it is stopped. */
    int replicas(JsonNode spec);

    /** Returns the replica count that starting the stopped component would restore, or null if none is recorded. */
    @Nullable
    Integer recorded(Document cluster, JsonNode spec);

    /** Whether the Cluster is known to have been stopped by something other than dbops, such as a KubeBlocks OpsRequest. */
    default boolean byAnother(Document cluster) {
        return false;
    }

    boolean mayStop(String phase);

    boolean mayStart(String phase, Document cluster);

    void stop(ClusterObject.Draft draft, List<String> components);

    void start(ClusterObject.Draft draft, List<Size> sizes);

    /** Removes the stop field or annotation that remains in the Cluster after these components have been started. */
    void forget(ClusterObject.Draft draft, List<String> components);

    /** From KubeBlocks 0.9 on, a stopped component has {@code stop: true} in its spec, and keeps its replica count. */
    record StopField() implements Stopping {
        private static final String STOP = "stop";

        @Override
        public int replicas(JsonNode spec) {
            return spec.path(STOP).asBoolean() ? 0 : spec.path("replicas").asInt();
        }

        @Override
        public @Nullable Integer recorded(Document cluster, JsonNode spec) {
            return spec.path(STOP).asBoolean() ? spec.path("replicas").asInt() : null;
        }

        @Override
        public boolean mayStop(String phase) {
            return Phases.UP.contains(phase) || phase.equals(Phases.UPDATING);
        }

        @Override
        public boolean mayStart(String phase, Document cluster) {
            return mayStop(phase) || phase.equals(Phases.STOPPING) || phase.equals(Phases.STOPPED);
        }

        @Override
        public void stop(ClusterObject.Draft draft, List<String> components) {
            components.forEach(name -> draft.component(name).put(STOP, true));
        }

        @Override
        public void start(ClusterObject.Draft draft, List<Size> sizes) {
            for (Size size : sizes) {
                ObjectNode component = draft.component(size.component());
                component.remove(STOP);
                if (component.path("replicas").asInt() == 0) {
                    component.put("replicas", size.replicas());
                }
            }
        }

        /** Removes {@code stop: true} from components with zero replicas, because start() is never called for those components. */
        @Override
        public void forget(ClusterObject.Draft draft, List<String> components) {
            components.stream()
                    .map(draft::component)
                    .filter(component -> component.path("replicas").asInt() == 0)
                    .forEach(component -> component.remove(STOP));
        }
    }

    /**
     * In KubeBlocks 0.7, a stop sets the replica counts to zero and saves the old counts in one annotation. dbops writes that as Go writes a map,
     * with sorted keys and no spaces, so that KubeBlocks can start what dbops stopped.
     */
    record StopSnapshot() implements Stopping {
        private static final String SNAPSHOT = "kubeblocks.io/snapshot-for-start";

        @Override
        public int replicas(JsonNode spec) {
            return spec.path("replicas").asInt();
        }

        @Override
        public @Nullable Integer recorded(Document cluster, JsonNode spec) {
            JsonNode saved = Document.jsonAnnotation(cluster.resource(), SNAPSHOT)
                    .orElse(MissingNode.getInstance())
                    .path(spec.path("name").asText());
            return saved.isInt() && saved.asInt() >= 0 ? saved.asInt() : null;
        }

        @Override
        public boolean byAnother(Document cluster) {
            return Writers.of(cluster.resource(), "metadata", "annotations", SNAPSHOT)
                    .isPresent();
        }

        @Override
        public boolean mayStop(String phase) {
            return Phases.UP.contains(phase);
        }

        /** Whether the Cluster can be started. A partly stopped Cluster has the phase Abnormal, so the snapshot-for-start annotation is checked too. */
        @Override
        public boolean mayStart(String phase, Document cluster) {
            return phase.equals(Phases.STOPPED)
                    || (Phases.UP.contains(phase)
                            && Pods.annotation(cluster.resource(), SNAPSHOT).isPresent());
        }

        /** Scales the components to zero, and saves all replica counts in an annotation. An already stopped component keeps its saved count. */
        @Override
        public void stop(ClusterObject.Draft draft, List<String> components) {
            if (components.stream().allMatch(name -> replicas(draft.component(name)) == 0)) {
                return;
            }
            Map<String, Integer> sizes = new TreeMap<>();
            for (JsonNode component : draft.spec().path("componentSpecs")) {
                int size = replicas(component) > 0
                        ? replicas(component)
                        : requireNonNullElse(recorded(draft.before(), component), 0);
                sizes.put(component.path("name").asText(), size);
            }
            draft.patch().annotate(SNAPSHOT, Payloads.json().valueToTree(sizes).toString());
            components.forEach(name -> draft.component(name).put("replicas", 0));
        }

        /** Restores the replica counts and removes the snapshot-for-start annotation, because a leftover one makes KubeBlocks' next Stop hang. */
        @Override
        public void start(ClusterObject.Draft draft, List<Size> sizes) {
            sizes.stream()
                    .filter(size -> replicas(draft.component(size.component())) == 0)
                    .forEach(size -> draft.component(size.component()).put("replicas", size.replicas()));
            forget(draft, List.of());
        }

        @Override
        public void forget(ClusterObject.Draft draft, List<String> components) {
            boolean needed = draft.spec()
                    .path("componentSpecs")
                    .valueStream()
                    .anyMatch(component ->
                            replicas(component) == 0 && requireNonNullElse(recorded(draft.before(), component), 0) > 0);
            if (!needed && Pods.annotation(draft.before().resource(), SNAPSHOT).isPresent()) {
                draft.patch().annotate(SNAPSHOT, null);
            }
        }
    }
}
