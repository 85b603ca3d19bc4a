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

    /** Detects the installed KubeBlocks version, if any. Not cached, since KubeBlocks may be installed, upgraded or removed while a worker runs. */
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

    /** Returns the API version of the groups apps.kubeblocks.io and workloads.kubeblocks.io. */
    default String apiVersion() {
        return "v1alpha1";
    }

    /** Returns the named resource kind in the API group apps.kubeblocks.io. */
    default Kind apps(String kind) {
        return new Kind(APPS, apiVersion(), kind);
    }

    /** Returns the resource kind that KubeBlocks uses in place of a StatefulSet. */
    default Kind workload() {
        return new Kind(WORKLOADS, apiVersion(), "InstanceSet");
    }

    /** Returns KubeBlocks' Component kind, or empty for a KubeBlocks version that has no Component resources. */
    default Optional<Kind> component() {
        return Optional.of(apps("Component"));
    }

    /** Returns the resource kind in which KubeBlocks keeps a component's desired database settings. */
    default Kind settings() {
        return apps("Configuration");
    }

    /** Returns KubeBlocks' rules (file format, immutable parameters) for each file of a configuration template, by file name. */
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

    /** Returns the instanceUpdateStrategy that stops KubeBlocks from replacing outdated pods, or empty if this KubeBlocks version has none. */
    default Optional<JsonNode> holdingStrategy() {
        return Optional.empty();
    }

    /** Returns the value that the workload's kubeblocks.io/generation annotation has once the workload reflects this Cluster and Component. */
    default long generationOnWorkload(Document cluster, Document component) {
        return cluster.generation();
    }

    /** Removes matching pod annotations that linger in the underlying StatefulSet after a rollback. Only KubeBlocks 0.7 needs this. */
    default void dropAbandonedAnnotations(ClusterObject object, String component, Predicate<String> keys) {}

    /** Makes KubeBlocks restart the pods, in its own order. */
    default void markRestart(ClusterObject object, String component, String time) {
        object.annotateTemplate(component, present -> Map.of(RESTART, time));
    }

    /** KubeBlocks 0.8, which dbops detects only in order to refuse its clusters. It has the Component kind but not InstanceSet. */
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
