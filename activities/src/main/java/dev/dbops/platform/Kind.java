package dev.dbops.platform;

import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kind of custom resource, accessed as generic JSON. No API discovery is needed, and no model class can drop unknown fields. */
public record Kind(String group, String version, String name) {

    /** Returns the fabric8 client for objects of this kind in a namespace. Pass a null namespace for a cluster-scoped kind. */
    public NonNamespaceOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            in(KubernetesClient api, @Nullable String namespace) {
        var all = all(api, namespace != null);
        return namespace == null ? all : all.inNamespace(namespace);
    }

    /** Lists the objects of this kind that match a label selector. A null namespace means all namespaces. */
    public List<Document> labelled(KubernetesClient api, @Nullable String namespace, String selector) {
        return Lookup.list(all(api, true), namespace, selector).stream()
                .map(Document::of)
                .toList();
    }

    private MixedOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            all(KubernetesClient api, boolean namespaced) {
        return api.genericKubernetesResources(new ResourceDefinitionContext.Builder()
                .withGroup(group)
                .withVersion(version)
                .withKind(name)
                .withPlural(name.toLowerCase(Locale.ROOT).replaceAll("y$", "ie") + "s")
                .withNamespaced(namespaced)
                .build());
    }

    public Optional<Document> find(KubernetesClient api, @Nullable String namespace, String objectName) {
        return Optional.ofNullable(in(api, namespace).withName(objectName).get())
                .map(Document::of);
    }

    public List<Document> list(KubernetesClient api, @Nullable String namespace) {
        return in(api, namespace).list().getItems().stream().map(Document::of).toList();
    }

    /** Reads a cluster-scoped object that the database depends on, such as a ComponentDefinition. Throws a Refusal if the object is missing. */
    public Document require(KubernetesClient api, String objectName) {
        Optional<Document> found = objectName.isEmpty() ? Optional.empty() : find(api, null, objectName);
        return found.orElseThrow(
                () -> new Refusal("the cluster needs the " + name + " '" + objectName + "', which does not exist"));
    }
}
