package dev.dbops.cluster;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;

/**
 * The common argument of Temporal activities: which component to act on, with timeouts and options.
 *
 * @param limit how long the activity may wait, in total over all its retries
 * @param memberTimeout the value of --member-timeout, which may differ from {@code limit}
 * @param accepted the hazard codes that the user has accepted
 * @param restoring whether this is part of a rollback or a repair, where a pod that never started up counts as down
 * @param byRole whether the members had known roles when the plan was made
 */
public record Scope(
        ClusterRef cluster,
        String component,
        Duration limit,
        Duration memberTimeout,
        List<String> accepted,
        boolean restoring,
        boolean poolerHoldRequired,
        boolean byRole) {
    public Scope {
        memberTimeout = requireNonNullElse(memberTimeout, Duration.ofMinutes(5)); // dbops 0.1.0 omits it
    }

    public boolean accepts(HazardCode hazard) {
        return accepted.contains(hazard.code());
    }
}
