package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.spi.ServiceStore;
import io.fabric8.kubernetes.api.model.APIGroup;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What differs between versions of KubeBlocks. A default is what two of them share. */
sealed interface Release permits Release07, Release08, Release09, Release10 {
    String RESTART = "kubeblocks.io/restart";

    /** Asks the API server at each search, since KubeBlocks may be installed, upgraded or removed while a worker runs. */
    static Optional<Release> servedBy(KubernetesClient api) {
        APIGroup group = api.getApiGroup(Kind.APPS);
        if (group == null || group.getVersions() == null || group.getVersions().isEmpty()) {
            return Optional.empty();
        } else if (group.getVersions().stream()
                .anyMatch(served -> served.getVersion().equals("v1"))) {
            return Optional.of(new Release10());
        }
        if (!serves(api, Kind.APPS, "components")) {
            return Optional.of(new Release07());
        }
        return Optional.of(serves(api, Kind.WORKLOADS, "instancesets") ? new Release09() : new Release08());
    }

    private static boolean serves(KubernetesClient api, String group, String plural) {
        APIResourceList kinds = api.getApiResources(group + "/v1alpha1");
        return kinds != null
                && kinds.getResources().stream().anyMatch(kind -> kind.getName().equals(plural));
    }

    String number();

    /** The version of the groups apps.kubeblocks.io and workloads.kubeblocks.io. */
    default String apiVersion() {
        return "v1alpha1";
    }

    /** A kind of the group apps.kubeblocks.io. */
    default Kind apps(String kind) {
        return new Kind(Kind.APPS, apiVersion(), kind);
    }

    /** The kind that owns the pod template. */
    default Kind workload() {
        return new Kind(Kind.WORKLOADS, apiVersion(), "InstanceSet");
    }

    /** The kind that stands between a Cluster and its workloads, if there is one. */
    default Optional<Kind> component() {
        return Optional.of(apps("Component"));
    }

    /** The kind that holds a component's desired settings. */
    default Kind settings() {
        return apps("Configuration");
    }

    /** What governs each of the files of one configuration template, by their names. */
    Map<String, Constraint> constraints(
            KubernetesClient api, Definition definition, JsonNode template, Set<String> files);

    default Stopping stopping() {
        return new StopField();
    }

    default boolean hasOfflineInstances() {
        return true;
    }

    default ServiceStore services(ClusterObject object, String component, Definition definition) {
        return new ClusterServices(object, component, definition);
    }

    Definition definition(ClusterObject object, Document cluster, String component);

    /** The instanceUpdateStrategy under which KubeBlocks leaves outdated pods alone, if there is one. */
    Optional<JsonNode> holdingStrategy();

    /** The generation that a workload's annotation names once it has been made from these objects. */
    default long generationOnWorkload(Document cluster, Document component) {
        return cluster.generation();
    }

    /** Sees to it that no new pod gets one of these annotations, if the workload's template has lost it. */
    default void dropAbandonedAnnotations(ClusterObject object, String component, Predicate<String> keys) {}

    /** Has KubeBlocks restart the pods in its own order. */
    default void markRestart(ClusterObject object, String component, String time) {
        object.annotateTemplate(component, present -> Map.of(RESTART, time));
    }
}
