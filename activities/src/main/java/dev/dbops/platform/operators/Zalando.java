package dev.dbops.platform.operators;

import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.ClusterNames;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Zalando's postgres-operator: the StatefulSet NAME, and a Deployment for each pooler. By default it sets no owner reference. */
record Zalando() implements Operator {
    private static final Fields SPILO = new Fields(
            "spec.numberOfInstances",
            "spec.numberOfInstances",
            "spec.resources",
            "spec.dockerImage",
            "spec.postgresql.parameters",
            "spec.volume.size");
    private static final Fields POOLER = new Fields(
            "spec.enableConnectionPooler or spec.enableReplicaConnectionPooler",
            "spec.connectionPooler.numberOfInstances",
            "spec.connectionPooler.resources",
            "spec.connectionPooler.dockerImage",
            "spec.connectionPooler",
            null);

    @Override
    public String name() {
        return "Zalando";
    }

    /** Recognises the operator's workloads by their selector and "team" label. Hand-deployed Spilo has the same selector, but no "team" label. */
    @Override
    public Optional<Part> partOf(HasMetadata workload, List<HasMetadata> namespace) {
        Map<String, String> selector = ClusterNames.selector(workload).getMatchLabels();
        String cluster = selector.get("cluster-name");
        if (cluster == null || Pods.label(workload, "team").isEmpty()) {
            return Optional.empty();
        }
        Resource owner = new Resource(this, "postgresql", cluster);
        return switch (selector.getOrDefault("application", "")) {
            case "spilo" -> Optional.of(new Part(workload, owner, Part.Type.DATABASE, SPILO));
            case "db-connection-pooler" -> Optional.of(new Part(workload, owner, Part.Type.HELPER, POOLER));
            default -> Optional.empty();
        };
    }
}
