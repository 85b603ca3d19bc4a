package dev.dbops.fleet;

import dev.dbops.operation.Origin;
import dev.dbops.operation.PlanKeys;
import java.time.Instant;
import java.util.Map;

/**
 * The state that a fleet run starts or continues from: its fixed list of clusters, and the progress so far.
 *
 * @param confirmed the plans that a person was shown and agreed to, by NAMESPACE/CLUSTER
 */
public record Checkpoint(
        Targets targets, FleetProgress tally, Origin origin, Instant createdAt, Map<String, PlanKeys> confirmed) {
    /** With no plan confirmed. */
    public Checkpoint(Targets targets, FleetProgress tally, Origin origin, Instant createdAt) {
        this(targets, tally, origin, createdAt, Map.of());
    }

    public Checkpoint confirming(Map<String, PlanKeys> plans) {
        return new Checkpoint(targets, tally, origin, createdAt, plans);
    }
}
