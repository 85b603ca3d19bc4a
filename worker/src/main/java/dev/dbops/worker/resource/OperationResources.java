package dev.dbops.worker.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.dbops.attempt.Faults;
import dev.dbops.identity.Permission;
import dev.dbops.resource.Protocol;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Optional;

/** Reads and writes Operation resources. Each write is conditional on the version that was read, and fails with a conflict otherwise. */
public record OperationResources(KubernetesClient api) {
    private static final int MOST_TRIES = 5;
    private static final int LONGEST_NAME = 300;
    private static final ResourceDefinitionContext KIND = new ResourceDefinitionContext.Builder()
            .withGroup(Permission.GROUP)
            .withVersion(Protocol.VERSION)
            .withKind("Operation")
            .withPlural("operations")
            .withNamespaced(true)
            .build();

    /** Returns whether the Operation exists and has not ended. */
    public boolean unfinished(String namespace, String name) {
        return find(namespace, name).filter(operation -> !operation.ended()).isPresent();
    }

    MixedOperation<GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            all() {
        return api.genericKubernetesResources(KIND);
    }

    OperationResource wrap(GenericKubernetesResource object) {
        return new OperationResource(api.getKubernetesSerialization().convertValue(object, ObjectNode.class));
    }

    Optional<OperationResource> find(String namespace, String name) {
        return Optional.ofNullable(all().inNamespace(namespace).withName(name).get())
                .map(this::wrap);
    }

    void update(OperationResource operation) {
        resource(operation.json()).update();
    }

    void updateStatus(OperationResource operation) {
        resource(operation.json()).updateStatus();
    }

    /** Adds a name to those who have asked to delete the Operation. */
    public void noteDeletion(String namespace, String name, String user) {
        String shown = Ascii.truncate(user, LONGEST_NAME, "...");
        for (int tries = 1; ; tries++) {
            OperationResource operation = find(namespace, name).orElse(null);
            if (operation == null
                    || operation.ended()
                    || operation.deletedBy().contains(shown)
                    || operation.deletedBy().size() >= OperationResource.MOST_DELETERS) {
                return;
            }
            operation
                    .json()
                    .withObjectProperty("status")
                    .withArrayProperty(OperationResource.DELETED_BY)
                    .add(shown);
            try {
                updateStatus(operation);
                return;
            } catch (KubernetesClientException failure) {
                if (tries == MOST_TRIES || !Faults.hasCode(failure, 409)) {
                    throw failure;
                }
            }
        }
    }

    void removeFinalizer(OperationResource operation) {
        ObjectNode json = operation.json().deepCopy();
        json.withObjectProperty("metadata")
                .withArrayProperty("finalizers")
                .removeIf(each -> each.asText().equals(OperationResource.FINALIZER));
        resource(json).update();
    }

    private Resource<GenericKubernetesResource> resource(ObjectNode json) {
        GenericKubernetesResource object =
                api.getKubernetesSerialization().convertValue(json, GenericKubernetesResource.class);
        return all().inNamespace(object.getMetadata().getNamespace()).resource(object);
    }
}
