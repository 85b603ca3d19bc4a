package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.spi.ServiceStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** KubeBlocks 0.7: ClusterDefinitions, ReplicatedStateMachines, and a stop that is recorded in an annotation. */
record Release07() implements Release {
    @Override
    public String number() {
        return "0.7";
    }

    @Override
    public Kind workload() {
        return new Kind(Kind.WORKLOADS, apiVersion(), "ReplicatedStateMachine");
    }

    @Override
    public Optional<Kind> component() {
        return Optional.empty();
    }

    @Override
    public Map<String, Constraint> constraints(
            KubernetesClient api, Definition definition, JsonNode template, Set<String> files) {
        return Constraint.ofTemplate(api, apps("ConfigConstraint"), "/spec/formatterConfig/format", template, files);
    }

    @Override
    public Stopping stopping() {
        return new StopSnapshot();
    }

    @Override
    public boolean hasOfflineInstances() {
        return false;
    }

    @Override
    public ServiceStore services(ClusterObject object, String component, Definition definition) {
        return new ComponentServices(object, component, definition);
    }

    @Override
    public Definition definition(ClusterObject object, Document cluster, String component) {
        return ClusterDefinitions.read(object, cluster, component, false);
    }

    @Override
    public void dropAbandonedAnnotations(ClusterObject object, String component, Predicate<String> keys) {
        new UnderlyingSet(object, component).dropAbandoned(keys);
    }

    @Override
    public Optional<JsonNode> holdingStrategy() {
        return Optional.empty();
    }
}
