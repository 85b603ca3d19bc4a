package dev.dbops.fleet;

import dev.dbops.operation.Origin;
import dev.dbops.operation.PlanKeys;
import java.time.Instant;
import java.util.Map;

/**
 * The state from which 'dbops fleet' starts or continues its operation on many clusters: the list of clusters and the progress so far.
 *
 * @param confirmed the plans that the user confirmed at the CLI prompt, by NAMESPACE/CLUSTER
 */
public record Checkpoint(
        Targets targets, FleetProgress tally, Origin origin, Instant createdAt, Map<String, PlanKeys> confirmed) {
    public Checkpoint(Targets targets, FleetProgress tally, Origin origin, Instant createdAt) {
        this(targets, tally, origin, createdAt, Map.of());
    }

    public Checkpoint confirming(Map<String, PlanKeys> plans) {
        return new Checkpoint(targets, tally, origin, createdAt, plans);
    }
}
