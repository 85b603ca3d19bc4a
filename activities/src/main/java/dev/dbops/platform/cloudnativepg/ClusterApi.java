package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.ExecShell;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads and writes one CloudNativePG Cluster resource. */
record ClusterApi(KubernetesClient api, ClusterRef ref) {
    static final String ADVICE = "check that CloudNativePG's operator is running, and see its logs";
    static final String GROUP = "postgresql.cnpg.io";

    static Kind kind(String name) {
        return new Kind(GROUP, "v1", name);
    }

    Resource<GenericKubernetesResource> resource() {
        return kind("Cluster").in(api, ref.namespace()).withName(ref.name());
    }

    Optional<ClusterObject> find() {
        return Optional.ofNullable(resource().get()).map(ClusterObject::of);
    }

    ClusterObject read() {
        return find().orElseThrow(() -> new PermanentFailure("Cluster " + ref.name() + " has been deleted"));
    }

    /** Lists the objects of a kind (Backup, ScheduledBackup or Pooler) that belong to this Cluster. */
    List<Document> list(String kind) {
        return kind(kind).list(api, ref.namespace()).stream()
                .filter(object -> object.text("/spec/cluster/name").equals(ref.name()))
                .toList();
    }

    List<Pod> pods() {
        return Lookup.list(api.pods(), ref.namespace(), ClusterObject.instancesOf(ref.name()));
    }

    ClusterObject edit(BiConsumer<ClusterObject, Patch> change) {
        BiConsumer<GenericKubernetesResource, Patch> edit = (now, patch) -> change.accept(ClusterObject.of(now), patch);
        return ClusterObject.of(Patch.borrowing(resource(), PatchType.JSON_MERGE, edit, ClusterObject.HOLD::isOn));
    }

    /** Sends the change as a dry run, and returns the error if the operator's webhook rejects it. */
    Optional<Obstacle> dryRun(Consumer<Patch> change) {
        try {
            Patch.dryRun(resource(), change);
            return Optional.empty();
        } catch (Refusal rejected) {
            return Optional.ofNullable(rejected.getMessage()).map(Obstacle::new);
        }
    }

    /** Asks CloudNativePG for a switchover or restart by setting status.phase, as kubectl cnpg does. Fails if the Cluster changed since it was read. */
    void request(ClusterObject seen, String phase, String reason, Map<String, String> fields) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("metadata")
                .put("resourceVersion", seen.resource().getMetadata().getResourceVersion());
        ObjectNode status = patch.putObject("status").put("phase", phase).put("phaseReason", reason);
        fields.forEach(status::put);
        resource().subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }

    /** Reads the Cluster and its PostgreSQL pods from Kubernetes. */
    ComponentState state() {
        return new Instances(this, new InstanceEngine(this, read().lone()))
                .read(new Kubernetes(api, new ExecShell(api)), ref);
    }

    Wait waitFor(String awaited) {
        return new Wait(awaited, Duration.ofMinutes(5), ADVICE, List.of(resource()));
    }
}
