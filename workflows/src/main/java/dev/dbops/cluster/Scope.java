package dev.dbops.cluster;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;

/**
 * The component on which an activity acts, and on what terms.
 *
 * @param limit how long it may wait, counted over all its attempts
 * @param memberTimeout the user's limit for one member, whatever this wait's own
 * @param accepted hazard codes
 * @param restoring whether it is part of an undo or a repair, to which a pod that never came up counts as down
 * @param byRole whether the plan was made from roles that its members showed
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
        memberTimeout = requireNonNullElse(memberTimeout, Duration.ofMinutes(5)); // 0.1.0 sends none
    }

    public boolean accepts(HazardCode hazard) {
        return accepted.contains(hazard.code());
    }
}
