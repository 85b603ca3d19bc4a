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
 * @param restoring true during a rollback or a repair: a pod whose database never finished starting then counts as down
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
        memberTimeout = requireNonNullElse(memberTimeout, Duration.ofMinutes(5)); // null in 0.1.0 histories
    }

    public boolean accepts(HazardCode hazard) {
        return accepted.contains(hazard.code());
    }
}
