package dev.dbops.managementcenter.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.desired.Digest;
import dev.dbops.managementcenter.spec.SpecRules;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads, caches and writes the Service, Secret and other objects that share a ManagementCenter's name. An existing object is written
 * only if it has an owner reference to the ManagementCenter, and its resourceVersion has not changed since it was read.
 */
final class OwnedObjects {
    /** A label that holds the hash of the object as last applied. Comparing hashes detects a field that dbops no longer sets. */
    private static final String APPLIED = "dbops.dev/applied";

    /** A resourceVersion that no real object has. A server-side apply that sends it can create an object, but conflicts with any existing one. */
    private static final String MUST_NOT_EXIST = "1";

    private final KubernetesClient client;
    private final CenterRef center;
    private final String ownerUid;
    private final Map<Kind, Optional<GenericKubernetesResource>> seen = new EnumMap<>(Kind.class);

    OwnedObjects(CenterResource resource) {
        client = resource.client();
        center = resource.ref();
        ownerUid = resource.metadata().getUid();
    }

    Optional<GenericKubernetesResource> ours(Kind kind) {
        return named(kind).filter(object -> object.hasOwnerReferenceFor(ownerUid));
    }

    <T> Optional<T> ours(Kind kind, Class<T> type) {
        return ours(kind).map(object -> convert(object, type));
    }

    boolean isTakenByAnother(Kind kind) {
        return named(kind).isPresent() && ours(kind).isEmpty();
    }

    Optional<String> clash(Kind kind) {
        return isTakenByAnother(kind)
                ? Optional.of(
                        "the %s '%s' exists and does not belong to this resource (delete that object, or give the ManagementCenter another name)"
                                .formatted(kind, center.name()))
                : Optional.empty();
    }

    /** Does a server-side dry run of the apply, unless this version of the object has already been applied. */
    void dryRun(Kind kind, HasMetadata desired) {
        ObjectNode body = labelled(desired);
        if (!wasApplied(kind, body)) {
            send(kind, body, patch(PatchType.SERVER_SIDE_APPLY).withForce(true).withDryRun(List.of("All")));
        }
    }

    void apply(Kind kind, HasMetadata desired) {
        SpecRules.refuseIfAny(clash(kind).stream().toList());
        ObjectNode body = labelled(desired);
        if (ours(kind)
                .filter(live -> ObjectDiff.matches(body, convert(live, ObjectNode.class)))
                .isPresent()) {
            return;
        }
        String version =
                ours(kind).map(live -> live.getMetadata().getResourceVersion()).orElse(MUST_NOT_EXIST);
        body.withObject("/metadata").put("resourceVersion", version);
        GenericKubernetesResource written;
        try {
            written = send(kind, body, patch(PatchType.SERVER_SIDE_APPLY).withForce(true));
        } catch (KubernetesClientException e) {
            if (e.getCode() != 422 || !wasApplied(kind, body)) {
                throw e;
            }
            // The same object was applied before, so the 422 is due to a manual edit. If a port's number was edited,
            // server-side apply adds a second port with the same name. A merge patch replaces the whole list.
            written = send(kind, body, patch(PatchType.JSON_MERGE));
        }
        seen.put(kind, Optional.of(written));
    }

    void delete(Kind kind) {
        GenericKubernetesResource object = ours(kind).orElse(null);
        if (object != null) {
            deleteUnchanged(kind.in(client).inNamespace(center.namespace()).resource(object), object);
        }
    }

    static void deleteUnchanged(Resource<?> handle, HasMetadata object) {
        if (!object.isMarkedForDeletion()) {
            handle.lockResourceVersion(object.getMetadata().getResourceVersion())
                    .delete();
        }
    }

    private Optional<GenericKubernetesResource> named(Kind kind) {
        // Read Routes only on OpenShift, so that the worker needs no RBAC permission for them elsewhere.
        return seen.computeIfAbsent(
                kind, k -> k == Kind.Route && !k.isServed(client) ? Optional.empty() : k.get(client, center));
    }

    private boolean wasApplied(Kind kind, JsonNode body) {
        String digest = body.at("/metadata/labels").path(APPLIED).asText();
        return ours(kind)
                .filter(live -> digest.equals(live.getMetadata().getLabels().get(APPLIED)))
                .isPresent();
    }

    private ObjectNode labelled(HasMetadata desired) {
        ObjectNode body = convert(desired, ObjectNode.class);
        String digest = Digest.of(body);
        body.withObject("/metadata/labels").put(APPLIED, digest);
        return body;
    }

    private GenericKubernetesResource send(Kind kind, JsonNode body, PatchContext.Builder how) {
        GenericKubernetesResource object = convert(body, GenericKubernetesResource.class);
        var handle = kind.in(client).inNamespace(center.namespace()).resource(object);
        return Rejections.reworded(kind, () -> handle.patch(how.build(), body.toString()));
    }

    private static PatchContext.Builder patch(PatchType type) {
        return new PatchContext.Builder().withPatchType(type).withFieldManager(Kubernetes.FIELD_MANAGER);
    }

    private <T> T convert(Object object, Class<T> type) {
        return client.getKubernetesSerialization().convertValue(object, type);
    }
}
