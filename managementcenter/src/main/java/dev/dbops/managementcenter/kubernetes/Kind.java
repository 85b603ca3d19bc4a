package dev.dbops.managementcenter.kubernetes;

import dev.dbops.kubernetes.Lookup;
import dev.dbops.managementcenter.CenterRef;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;
import java.util.Optional;

/** The Kubernetes kinds that are read and watched as generic resources, so that one malformed object cannot break a whole watch. */
enum Kind {
    ManagementCenter("hazelcast.com", "v1alpha1", "managementcenters"),
    Service("", "v1", "services"),
    Ingress("networking.k8s.io", "v1", "ingresses"),
    Route("route.openshift.io", "v1", "routes"),
    Secret("", "v1", "secrets"),
    StatefulSet("apps", "v1", "statefulsets"),
    Pod("", "v1", "pods"),
    PersistentVolumeClaim("", "v1", "persistentvolumeclaims");

    /** The kinds that dbops creates for a ManagementCenter. Each object has the ManagementCenter's name, and an owner reference to it. */
    static final List<Kind> OWNED = List.of(Service, Ingress, Route, Secret, StatefulSet);

    private final String group;
    private final String version;
    private final String plural;

    Kind(String group, String version, String plural) {
        this.group = group;
        this.version = version;
        this.plural = plural;
    }

    MixedOperation<GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>> in(
            KubernetesClient client) {
        return client.genericKubernetesResources(new ResourceDefinitionContext.Builder()
                .withGroup(group)
                .withVersion(version)
                .withKind(name())
                .withPlural(plural)
                .withNamespaced(true)
                .build());
    }

    Optional<GenericKubernetesResource> get(KubernetesClient client, CenterRef center) {
        return Lookup.find(in(client), center.namespace(), center.name());
    }

    boolean isServed(KubernetesClient client) {
        return client.getApiGroup(group) != null;
    }
}
