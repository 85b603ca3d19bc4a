package dev.dbops.drain;

import dev.dbops.fleet.FleetProgress;
import dev.dbops.fleet.Targets;
import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import java.util.Map;
import java.util.Optional;

/** The clusters that were on the node, and each one's result. While a drain runs, both are in its memo. */
public record Drained(Targets targets, FleetProgress tally) {
    static final String TARGETS = "targets";

    /** Empty until the drain has begun to change something. */
    public static Optional<Targets> targetsIn(Map<String, Payload> memo) {
        return Payloads.fromMemo(memo, TARGETS, Targets.class);
    }
}
