package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.ExecShell;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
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

/** Reads and writes one Cluster. */
record ClusterApi(KubernetesClient api, ClusterRef ref) {
    static final String ADVICE = "see whether CloudNativePG's operator runs, and its logs";

    Resource<GenericKubernetesResource> resource() {
        return Kind.CLUSTER.in(api).inNamespace(ref.namespace()).withName(ref.name());
    }

    ClusterObject read() {
        GenericKubernetesResource found = resource().get();
        if (found == null) {
            throw new PermanentFailure("Cluster " + ref.name() + " has been deleted");
        }
        return ClusterObject.of(found);
    }

    List<Pod> pods() {
        return Lookup.list(api.pods(), ref.namespace(), ClusterObject.instancesOf(ref.name()));
    }

    ClusterObject edit(BiConsumer<ClusterObject, Patch> change) {
        return ClusterObject.of(Patch.borrowing(
                resource(),
                PatchType.JSON_MERGE,
                (cluster, patch) -> change.accept(ClusterObject.of(cluster), patch),
                Supervision::held));
    }

    /** What the operator's webhook has against a change, if anything. Nothing is written. */
    Optional<String> objectionTo(Consumer<Patch> change) {
        try {
            Patch.rehearse(resource(), change);
            return Optional.empty();
        } catch (Refusal objection) {
            return Optional.ofNullable(objection.getMessage());
        }
    }

    /** Asks something of the operator, as its own plugin does: by a phase in the status, unless that has changed since it was read. */
    void request(ClusterObject seen, String phase, String reason, Map<String, String> fields) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("metadata")
                .put("resourceVersion", seen.resource().getMetadata().getResourceVersion());
        ObjectNode status = patch.putObject("status").put("phase", phase).put("phaseReason", reason);
        fields.forEach(status::put);
        resource().subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }

    /** For asking the instances something outside an engine's call. */
    ComponentState state() {
        return new Instances(this, new InstanceEngine(this, read().lone()))
                .read(new Kubernetes(api, new ExecShell(api)), ref);
    }

    Wait waitFor(String awaited) {
        return new Wait(awaited, Duration.ofMinutes(5), ADVICE, List.of(resource()));
    }
}
