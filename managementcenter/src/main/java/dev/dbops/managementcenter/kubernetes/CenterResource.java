package dev.dbops.managementcenter.kubernetes;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.SpecRevision;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import dev.dbops.managementcenter.spec.SpecReader;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A ManagementCenter as read from the API server. Writes fail if its resourceVersion has changed since that read. */
record CenterResource(KubernetesClient client, GenericKubernetesResource object) {
    private static final String FINALIZER = "hazelcast.com/finalizer";
    private static final String LAST_SUCCESSFUL_SPEC = "hazelcast.com/last-successful-spec";
    private static final ObjectMapper JSON = new ObjectMapper();

    static Optional<CenterResource> read(KubernetesClient client, CenterRef center) {
        return Kind.ManagementCenter.get(client, center).map(object -> new CenterResource(client, object));
    }

    ObjectMeta metadata() {
        return object.getMetadata();
    }

    CenterRef ref() {
        return new CenterRef(metadata().getNamespace(), metadata().getName());
    }

    SpecRevision revision(String secrets) {
        return new SpecRevision(ref(), metadata().getUid(), metadata().getGeneration(), secrets);
    }

    boolean isDeleting() {
        return metadata().getDeletionTimestamp() != null;
    }

    boolean hasFinalizer() {
        return metadata().getFinalizers().contains(FINALIZER);
    }

    ManagementCenterSpec spec() {
        return SpecReader.read(field("spec"));
    }

    JsonNode status() {
        return field("status");
    }

    /** Returns the spec from the last-successful-spec annotation, or empty if the resource has never been Running or the annotation is invalid. */
    Optional<ManagementCenterSpec> lastSuccessfulSpec() {
        String saved = metadata().getAnnotations().get(LAST_SUCCESSFUL_SPEC);
        try {
            return saved == null ? Optional.empty() : Optional.of(SpecReader.read(JSON.readTree(saved)));
        } catch (JsonProcessingException | Refusal e) {
            return Optional.empty();
        }
    }

    CenterResource setFinalizer(boolean wanted) {
        if (hasFinalizer() == wanted) {
            return this;
        }
        List<String> finalizers = new ArrayList<>(metadata().getFinalizers());
        if (!finalizers.remove(FINALIZER)) {
            finalizers.add(FINALIZER);
        }
        ObjectNode patch = lockedPatch();
        patch.withObject("/metadata").set("finalizers", JSON.valueToTree(finalizers));
        return applyPatch(patch);
    }

    CenterResource markSpecSuccessful() {
        String spec = field("spec").toString();
        if (spec.equals(metadata().getAnnotations().get(LAST_SUCCESSFUL_SPEC))) {
            return this;
        }
        ObjectNode patch = lockedPatch();
        patch.withObject("/metadata/annotations").put(LAST_SUCCESSFUL_SPEC, spec);
        return applyPatch(patch);
    }

    void writeStatus(CenterStatus status) {
        if (!status.matches(status())) {
            ObjectNode patch = lockedPatch().set("status", status.asPatch());
            Rejections.reworded(
                    Kind.ManagementCenter, () -> handle().subresource("status").patch(merge(), patch.toString()));
        }
    }

    private CenterResource applyPatch(ObjectNode patch) {
        return new CenterResource(
                client, Rejections.reworded(Kind.ManagementCenter, () -> handle().patch(merge(), patch.toString())));
    }

    private JsonNode field(String name) {
        Object value = object.getAdditionalProperties().get(name);
        return value == null ? JSON.createObjectNode() : JSON.valueToTree(value);
    }

    private ObjectNode lockedPatch() {
        ObjectNode patch = JSON.createObjectNode();
        patch.putObject("metadata").put("resourceVersion", metadata().getResourceVersion());
        return patch;
    }

    private Resource<GenericKubernetesResource> handle() {
        return Kind.ManagementCenter.in(client)
                .inNamespace(metadata().getNamespace())
                .resource(object);
    }

    private static PatchContext merge() {
        return new PatchContext.Builder()
                .withPatchType(PatchType.JSON_MERGE)
                .withFieldManager(Kubernetes.FIELD_MANAGER)
                .build();
    }
}
