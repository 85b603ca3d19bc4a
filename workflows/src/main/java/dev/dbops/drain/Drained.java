package dev.dbops.drain;

import dev.dbops.fleet.FleetProgress;
import dev.dbops.fleet.Targets;
import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import java.util.Map;
import java.util.Optional;

/** The result of a drain: the clusters that were on the node, and the outcome for each. A running drain keeps both in its Temporal memo. */
public record Drained(Targets targets, FleetProgress tally) {
    static final String TARGETS = "targets";

    /** Returns the clusters listed in a drain's Temporal memo, or empty if the drain has not started changing anything. */
    public static Optional<Targets> targetsIn(Map<String, Payload> memo) {
        return Payloads.fromMemo(memo, TARGETS, Targets.class);
    }
}
