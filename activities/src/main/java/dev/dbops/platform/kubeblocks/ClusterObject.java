package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and writes a KubeBlocks Cluster resource, and knows the names and labels that KubeBlocks derives from it. */
record ClusterObject(KubernetesClient api, ClusterRef ref, Release release) {
    static final String SPECS = "/spec/componentSpecs";

    /** An edit in progress: the KubeBlocks Cluster as it was read, a mutable copy of its spec, and the patch that will be sent. */
    record Draft(Document before, ObjectNode spec, Patch patch) {
        ObjectNode component(String name) {
            if (Document.named(spec.path("componentSpecs"), name) instanceof ObjectNode component) {
                return component;
            }
            throw new PermanentFailure("the component " + name + " no longer exists");
        }
    }

    static Map<String, String> labels(String cluster) {
        return Map.of("app.kubernetes.io/managed-by", "kubeblocks", "app.kubernetes.io/instance", cluster);
    }

    LabelSelector podSelector(String component) {
        Map<String, String> labels = new TreeMap<>(labels(ref.name()));
        labels.put("apps.kubeblocks.io/component-name", component);
        return new LabelSelector(List.of(), labels);
    }

    /** Returns CLUSTER-COMPONENT, the name that KubeBlocks gives to a component's workload, Configuration and other objects. */
    String nameOf(String component) {
        return ref.name() + "-" + component;
    }

    Resource<GenericKubernetesResource> resource() {
        return release.apps("Cluster").in(api, ref.namespace()).withName(ref.name());
    }

    Resource<GenericKubernetesResource> resourceOf(Kind kind, String component) {
        return kind.in(api, ref.namespace()).withName(nameOf(component));
    }

    Optional<Document> find(Kind kind, String component) {
        return kind.find(api, ref.namespace(), nameOf(component));
    }

    Optional<Document> workload(String component) {
        return find(release.workload(), component);
    }

    Document read() {
        return release.apps("Cluster")
                .find(api, ref.namespace(), ref.name())
                .orElseThrow(() -> new PermanentFailure("the Cluster " + ref + " has been deleted"));
    }

    /** Creates a two-minute wait for something that KubeBlocks' controller normally does within seconds. */
    Wait waitFor(String awaited, Watchable<? extends HasMetadata> watched) {
        Duration limit = Heartbeat.spentInAll().plusMinutes(2);
        return new Wait(awaited, limit, "check that KubeBlocks' controller is running", List.of(watched));
    }

    /** Lets the caller edit a copy of the Cluster's spec, and patches the top-level fields that changed. Starts over if the Cluster changed meanwhile. */
    void edit(Consumer<Draft> change) {
        Patch.merge(resource(), (current, patch) -> {
            Document before = Document.of(current);
            Draft draft = new Draft(before, before.at("/spec").deepCopy(), patch);
            change.accept(draft);
            draft.spec().properties().stream()
                    .filter(field -> !field.getValue().equals(before.at("/spec").path(field.getKey())))
                    .forEach(field -> patch.at("/spec").set(field.getKey(), field.getValue()));
            before.at("/spec").properties().stream()
                    .filter(field -> !draft.spec().has(field.getKey()))
                    .forEach(field -> patch.at("/spec").putNull(field.getKey()));
        });
    }

    /** Sets pod template annotations directly on the component's workload, where KubeBlocks keeps them. A null value removes the annotation. */
    void annotateTemplate(String component, Function<Map<String, String>, Map<String, @Nullable String>> changes) {
        Patch.merge(resourceOf(release.workload(), component), (current, patch) -> {
            Map<String, String> present = templateAnnotations(Document.of(current));
            changes.apply(present).forEach((key, value) -> {
                if (!Objects.equals(present.get(key), value)) {
                    patch.at("/spec/template/metadata/annotations").put(key, value);
                }
            });
        });
    }

    static Map<String, String> templateAnnotations(Document workload) {
        return Document.textsByKey(workload.at("/spec/template/metadata/annotations"));
    }
}
