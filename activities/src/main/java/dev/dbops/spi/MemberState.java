package dev.dbops.spi;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import org.jspecify.annotations.Nullable;

/**
 * One member's state, as the database reports it. Each text completes a sentence that starts with the member's name.
 *
 * @param detail what is wrong with the member, if anything
 * @param ineligible why it must not be promoted, if so
 */
public record MemberState(
        Role role,
        Health health,
        @Nullable Lag lag,
        @Nullable String detail,
        @Nullable String ineligible,
        boolean cannotStart,
        boolean explainsUnreadiness,
        boolean outdated) {
    /** Healthy, with no lag to report. */
    public static MemberState healthy(Role role) {
        return of(role, Health.HEALTHY, null, null);
    }

    /** A replica that is replicating from the primary, with this lag. */
    public static MemberState following(Lag lag) {
        return lag.caughtUp()
                ? of(Role.REPLICA, Health.HEALTHY, lag, null)
                : of(Role.REPLICA, Health.LAGGING, lag, "lags by " + lag);
    }

    /** A replica that is replicating but has not caught up, whatever its measured lag. */
    public static MemberState behind(String detail) {
        return of(Role.REPLICA, Health.LAGGING, null, detail);
    }

    /** Running, but not working properly, such as a replica that is not replicating. */
    public static MemberState unhealthy(Role role, String detail) {
        return of(role, Health.AILING, null, detail);
    }

    /** Known not to be running. */
    public static MemberState down(String detail) {
        return of(Role.UNKNOWN, Health.DOWN, null, detail);
    }

    /** Does not respond. Unlike a member that is down, it may still be taking writes. */
    public static MemberState unresponsive(String detail) {
        return of(Role.UNKNOWN, Health.UNKNOWN, null, detail);
    }

    public MemberState ineligibleBecause(@Nullable String reason) {
        return new MemberState(role, health, lag, detail, reason, cannotStart, explainsUnreadiness, outdated);
    }

    /** Marks a member that is unlikely to recover by itself, so that waits end early. */
    public MemberState unableToStart() {
        return new MemberState(role, health, lag, detail, ineligible, true, explainsUnreadiness, outdated);
    }

    /** Marks a working member whose readiness probe fails for a cluster-wide reason. */
    public MemberState ignoringReadinessProbe() {
        return new MemberState(role, health, lag, detail, ineligible, cannotStart, true, outdated);
    }

    /** Marks a member that started with a file or Secret that has since changed, so that a rollout replaces it. */
    public MemberState needingRestart() {
        return new MemberState(role, health, lag, detail, ineligible, cannotStart, explainsUnreadiness, true);
    }

    private static MemberState of(Role role, Health health, @Nullable Lag lag, @Nullable String detail) {
        return new MemberState(role, health, lag, detail, null, false, false, false);
    }
}
