package dev.dbops.platform.kubeblocks;

import dev.dbops.cluster.Availability;
import dev.dbops.kubernetes.Redactor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Which operations a Cluster allows: those that KubeBlocks itself would begin from its phase. */
final class Phases {
    static final Set<String> UP = Set.of("Running", "Abnormal", "Failed");
    static final String UPDATING = "Updating";
    static final String STOPPING = "Stopping";
    static final String STOPPED = "Stopped";
    static final Set<String> PASSING = Set.of("Creating", "Starting", UPDATING, STOPPING);
    private static final String QUEUE = "kubeblocks.io/ops-request";

    private Phases() {}

    static Availability of(Document cluster, Stopping stopping) {
        Optional<String> hopeless =
                cluster.resource().isMarkedForDeletion() ? Optional.of("being deleted") : unsupported(cluster);
        if (hopeless.isPresent()) {
            return Availability.of(hopeless.get(), false, List.of());
        }
        Optional<String> holder = holder(cluster);
        if (holder.isPresent()) {
            return Availability.heldBy(holder.get());
        }
        String reported = cluster.text("/status/phase");
        if (!cluster.observed() || reported.isEmpty()) {
            return Availability.of("waiting for KubeBlocks to take up its spec" + complaint(cluster), true, List.of());
        }
        // A rollout that dbops holds shows as Updating until dbops, and nobody else, finishes or repairs it.
        String phase = reported.equals(UPDATING) && RolloutHold.anyOn(cluster) ? "Running" : reported;
        List<Availability.Need> met = Arrays.stream(Availability.Need.values())
                .filter(need -> meets(need, phase, cluster, stopping))
                .toList();
        return Availability.of(reported, PASSING.contains(phase), met);
    }

    /** What KubeBlocks has against the spec, in brackets, if anything. */
    static String complaint(Document object) {
        return Document.items(object.at("/status/conditions"))
                .filter(condition -> Set.of("ProvisioningStarted", "ApplyResources")
                        .contains(condition.path("type").asText()))
                .filter(condition -> condition.path("status").asText().equals("False"))
                .map(condition ->
                        " (" + Redactor.line(condition.path("message").asText()) + "; see its status.conditions)")
                .findFirst()
                .orElse("");
    }

    private static boolean meets(Availability.Need need, String phase, Document cluster, Stopping stopping) {
        return switch (need) {
            case STOPPABLE -> stopping.mayStop(phase) || phase.equals(STOPPED);
            case STARTABLE -> stopping.mayStart(phase, cluster);
            case RUNNING_OR_UPDATING -> UP.contains(phase) || phase.equals(UPDATING);
            case RUNNING -> UP.contains(phase);
        };
    }

    /** An Expose waits only behind its own kind, and touches no pod. */
    private static Optional<String> holder(Document cluster) {
        return cluster.jsonAnnotation(QUEUE).stream()
                .flatMap(Document::items)
                .filter(entry ->
                        entry.has("name") && !entry.path("type").asText().equals("Expose"))
                .map(entry -> "KubeBlocks' OpsRequest " + entry.path("name").asText() + " ("
                        + entry.path("type").asText() + ")")
                .findFirst();
    }

    /** An operation that saw only some of the pods would report a success that it had not seen. */
    private static Optional<String> unsupported(Document cluster) {
        if (!cluster.at("/spec/shardings").isEmpty()
                || !cluster.at("/spec/shardingSpecs").isEmpty()) {
            return Optional.of("made of shards, which dbops does not support");
        }
        return Document.items(cluster.at(ClusterObject.SPECS))
                .filter(component -> !component.path("instances").isEmpty())
                .map(component -> "using instance templates in "
                        + component.path("name").asText() + ", which dbops does not support")
                .findFirst();
    }
}
