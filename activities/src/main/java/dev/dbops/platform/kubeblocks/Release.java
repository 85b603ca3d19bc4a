package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import dev.dbops.platform.kubeblocks.Stopping.StopField;
import dev.dbops.spi.ServiceStore;
import io.fabric8.kubernetes.api.model.APIGroup;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The differences between KubeBlocks versions. A default method is the behaviour that several versions share. */
sealed interface Release permits Release07, Release.Release08, Release09, Release10 {
    String APPS = "apps.kubeblocks.io";
    String WORKLOADS = "workloads.kubeblocks.io";
    String RESTART = "kubeblocks.io/restart";

    /** Asks the API server at each search, since KubeBlocks may be installed, upgraded or removed while a worker runs. */
    static Optional<Release> servedBy(KubernetesClient api) {
        APIGroup group = api.getApiGroup(APPS);
        if (group == null || group.getVersions() == null || group.getVersions().isEmpty()) {
            return Optional.empty();
        } else if (group.getVersions().stream()
                .anyMatch(served -> served.getVersion().equals("v1"))) {
            return Optional.of(new Release10());
        }
        if (!serves(api, APPS, "components")) {
            return Optional.of(new Release07());
        }
        return Optional.of(serves(api, WORKLOADS, "instancesets") ? new Release09() : new Release08());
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
        return new Kind(APPS, apiVersion(), kind);
    }

    /** The kind that owns the pod template. */
    default Kind workload() {
        return new Kind(WORKLOADS, apiVersion(), "InstanceSet");
    }

    /** The kind that stands between a Cluster and its workloads, if there is one. */
    default Optional<Kind> component() {
        return Optional.of(apps("Component"));
    }

    /** The kind that holds a component's desired settings. */
    default Kind settings() {
        return apps("Configuration");
    }

    /** The constraints on the files of one configuration template, by file name. */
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
    default Optional<JsonNode> holdingStrategy() {
        return Optional.empty();
    }

    /** The generation in a workload's annotation once the workload is up to date with these objects. */
    default long generationOnWorkload(Document cluster, Document component) {
        return cluster.generation();
    }

    /** Ensures that new pods do not get a matching annotation that has been removed from the workload's template. */
    default void dropAbandonedAnnotations(ClusterObject object, String component, Predicate<String> keys) {}

    /** Makes KubeBlocks restart the pods, in its own order. */
    default void markRestart(ClusterObject object, String component, String time) {
        object.annotateTemplate(component, present -> Map.of(RESTART, time));
    }

    /** KubeBlocks 0.8 has 0.9's Components and 0.7's workloads. It is detected only so that its clusters can be refused. */
    record Release08() implements Release {
        @Override
        public String number() {
            return "0.8";
        }

        @Override
        public Map<String, Constraint> constraints(
                KubernetesClient api, Definition definition, JsonNode template, Set<String> files) {
            throw unsupported();
        }

        @Override
        public Definition definition(ClusterObject object, Document cluster, String component) {
            throw unsupported();
        }

        private static Refusal unsupported() {
            return new Refusal(
                    "the cluster is run by KubeBlocks 0.8, which dbops does not support; it supports 0.7, 0.9 and 1.0");
        }
    }
}
