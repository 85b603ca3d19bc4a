package dev.dbops.platform.kubeblocks;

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

/** A kind of resource, reached without discovery or a model class, so that no field is ever dropped. */
record Kind(String group, String version, String name) {
    static final String APPS = "apps.kubeblocks.io";
    static final String WORKLOADS = "workloads.kubeblocks.io";

    /** @param namespace null for a cluster-wide kind */
    NonNamespaceOperation<GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            in(KubernetesClient api, @Nullable String namespace) {
        var all = all(api, namespace != null);
        return namespace == null ? all : all.inNamespace(namespace);
    }

    /** The objects of a namespaced kind with matching labels, in one namespace or, where that is null, in all. */
    List<GenericKubernetesResource> labelled(KubernetesClient api, @Nullable String namespace, String selector) {
        return Lookup.list(all(api, true), namespace, selector);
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

    Optional<Document> find(KubernetesClient api, @Nullable String namespace, String objectName) {
        return Optional.ofNullable(in(api, namespace).withName(objectName).get())
                .map(Document::of);
    }

    /** Every object of a cluster-wide kind. */
    List<Document> list(KubernetesClient api) {
        return in(api, null).list().getItems().stream().map(Document::of).toList();
    }

    /** A cluster-wide object to which the cluster refers. */
    Document require(KubernetesClient api, String objectName) {
        return Optional.of(objectName)
                .filter(named -> !named.isEmpty())
                .flatMap(named -> find(api, null, named))
                .orElseThrow(() ->
                        new Refusal("the cluster needs the " + name + " '" + objectName + "', which does not exist"));
    }
}
