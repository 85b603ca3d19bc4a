package dev.dbops.fleet;

import dev.dbops.hold.Approver;
import dev.dbops.operation.Origin;
import dev.dbops.operation.PlanKeys;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state from which 'dbops fleet' starts or continues its operation on many clusters: the list of clusters and the progress so far.
 *
 * @param confirmed the plans that the user confirmed at the CLI prompt, by NAMESPACE/CLUSTER
 * @param approver who has approved the whole run, if anyone. Each operation checks the approval for its own cluster.
 */
public record Checkpoint(
        Targets targets,
        FleetProgress tally,
        Origin origin,
        Instant createdAt,
        Map<String, PlanKeys> confirmed,
        @Nullable Approver approver) {
    public Checkpoint(Targets targets, FleetProgress tally, Origin origin, Instant createdAt) {
        this(targets, tally, origin, createdAt, Map.of(), null);
    }

    public Checkpoint confirming(Map<String, PlanKeys> plans) {
        return new Checkpoint(targets, tally, origin, createdAt, plans, approver);
    }

    public Checkpoint withOrigin(Origin other) {
        return new Checkpoint(targets, tally, other, createdAt, confirmed, approver);
    }
}
