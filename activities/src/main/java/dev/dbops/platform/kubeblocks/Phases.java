package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Pending;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.platform.Document;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides which operations a Cluster allows: those that KubeBlocks itself would start in its current phase. */
final class Phases {
    static final Set<String> UP = Set.of("Running", "Abnormal", "Failed");
    static final String UPDATING = "Updating";
    static final String STOPPING = "Stopping";
    static final String STOPPED = "Stopped";
    static final Set<String> PASSING = Set.of("Creating", "Starting", UPDATING, STOPPING);
    static final String HOLD_PREFIX = "held-rollout.dbops.dev/";
    private static final String QUEUE = "kubeblocks.io/ops-request";

    private Phases() {}

    static Availability of(Document cluster, Stopping stopping) {
        Optional<String> unsupported =
                cluster.resource().isMarkedForDeletion() ? Optional.of("being deleted") : unsupported(cluster);
        if (unsupported.isPresent()) {
            return Availability.of(unsupported.get(), false, List.of());
        }
        Optional<String> holder = holder(cluster);
        if (holder.isPresent()) {
            return Availability.heldBy(holder.get());
        }
        String reported = cluster.text("/status/phase");
        if (!cluster.observed() || reported.isEmpty()) {
            return Availability.of(
                    "waiting for KubeBlocks to reconcile its spec" + specError(cluster), true, List.of());
        }
        // While dbops has suspended a rollout, KubeBlocks reports Updating until dbops resumes it. Treat that as
        // Running, or we would wait forever.
        String phase = reported.equals(UPDATING) && hasHeldRollout(cluster) ? "Running" : reported;
        List<Availability.Need> met = Arrays.stream(Availability.Need.values())
                .filter(need -> meets(need, phase, cluster, stopping))
                .toList();
        return Availability.of(reported, PASSING.contains(phase), met);
    }

    /** Whether dbops has suspended the rollout of any component. */
    static boolean hasHeldRollout(Document cluster) {
        Map<String, String> annotations = cluster.resource().getMetadata().getAnnotations();
        return annotations != null && annotations.keySet().stream().anyMatch(key -> key.startsWith(HOLD_PREFIX));
    }

    static Optional<Pending> unreconciled(Document object, String title) {
        return Pending.of("KubeBlocks has not reconciled the change to " + title + specError(object));
    }

    /** Returns the error that KubeBlocks reports for the object's spec, in parentheses, or "" if none. */
    static String specError(Document object) {
        for (JsonNode condition : object.at("/status/conditions")) {
            if (condition.path("type").asText().matches("ProvisioningStarted|ApplyResources")
                    && condition.path("status").asText().equals("False")) {
                return " (" + Redactor.line(condition.path("message").asText()) + "; see its status.conditions)";
            }
        }
        return "";
    }

    private static boolean meets(Availability.Need need, String phase, Document cluster, Stopping stopping) {
        return switch (need) {
            case ANY -> false; // it is met without being listed

            case STOPPABLE -> stopping.mayStop(phase) || phase.equals(STOPPED);
            case STARTABLE -> stopping.mayStart(phase, cluster);
            case RUNNING_OR_UPDATING -> UP.contains(phase) || phase.equals(UPDATING);
            case RUNNING -> UP.contains(phase);
        };
    }

    /** Returns the KubeBlocks OpsRequest that is running on the Cluster, or empty if none. Ignores an Expose request, which touches no pod. */
    private static Optional<String> holder(Document cluster) {
        return Document.jsonAnnotation(cluster.resource(), QUEUE).stream()
                .flatMap(JsonNode::valueStream)
                .filter(entry ->
                        entry.has("name") && !entry.path("type").asText().equals("Expose"))
                .map(entry -> "KubeBlocks' OpsRequest " + entry.path("name").asText() + " ("
                        + entry.path("type").asText() + ")")
                .findFirst();
    }

    /** Returns a reason to refuse a Cluster with shards or instance templates: dbops would see only some pods, and could report a false success. */
    private static Optional<String> unsupported(Document cluster) {
        if (!cluster.at("/spec/shardings").isEmpty()
                || !cluster.at("/spec/shardingSpecs").isEmpty()) {
            return Optional.of("made of shards, which dbops does not support");
        }
        return cluster.items(ClusterObject.SPECS)
                .filter(component -> !component.path("instances").isEmpty())
                .map(component -> "using instance templates in "
                        + component.path("name").asText() + ", which dbops does not support")
                .findFirst();
    }
}
