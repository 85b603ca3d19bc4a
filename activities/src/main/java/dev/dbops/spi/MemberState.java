package dev.dbops.spi;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import org.jspecify.annotations.Nullable;

/**
 * One member's role and health, as the database reports them. In messages, each text field is printed after the pod's name.
 *
 * @param detail what is wrong with the member, such as "is still recovering", or null if nothing is
 * @param ineligible the reason that the member must not be promoted, or null if it may be
 * @param eligibleSoon whether that reason passes by itself
 */
public record MemberState(
        Role role,
        Health health,
        @Nullable Lag lag,
        @Nullable String detail,
        @Nullable String ineligible,
        boolean eligibleSoon,
        boolean cannotStart,
        boolean explainsUnreadiness,
        boolean outdated) {
    public static MemberState healthy(Role role) {
        return of(role, Health.HEALTHY, null, null);
    }

    public static MemberState following(Lag lag) {
        return lag.caughtUp()
                ? of(Role.REPLICA, Health.HEALTHY, lag, null)
                : of(Role.REPLICA, Health.LAGGING, lag, "lags by " + lag);
    }

    /** Returns the state of a replica that is replicating but has not caught up, even if its measured lag is small. */
    public static MemberState behind(String detail) {
        return of(Role.REPLICA, Health.LAGGING, null, detail);
    }

    /** Returns the state of a member that is running but not working properly, such as a replica that is not replicating. */
    public static MemberState unhealthy(Role role, String detail) {
        return of(role, Health.AILING, null, detail);
    }

    public static MemberState down(String detail) {
        return of(Role.UNKNOWN, Health.DOWN, null, detail);
    }

    /** Returns the state of a member that does not respond. Unlike a member that is down, it may still be taking writes. */
    public static MemberState unresponsive(String detail) {
        return of(Role.UNKNOWN, Health.UNKNOWN, null, detail);
    }

    public MemberState ineligibleBecause(@Nullable String reason) {
        return new MemberState(role, health, lag, detail, reason, false, cannotStart, explainsUnreadiness, outdated);
    }

    /** Gives a reason that passes by itself, so that an eviction of the primary waits for this member. */
    public MemberState ineligibleForNow(String reason) {
        return new MemberState(role, health, lag, detail, reason, true, cannotStart, explainsUnreadiness, outdated);
    }

    /** Marks the member as unlikely to recover by itself, so that dbops stops waiting for it before the timeout. */
    public MemberState unableToStart() {
        return new MemberState(
                role, health, lag, detail, ineligible, eligibleSoon, true, explainsUnreadiness, outdated);
    }

    /** Marks the member as working although its readiness probe fails, which happens for cluster-wide causes such as an etcd alarm. */
    public MemberState ignoringReadinessProbe() {
        return new MemberState(role, health, lag, detail, ineligible, eligibleSoon, cannotStart, true, outdated);
    }

    /** Marks a member that started with a file or Secret that has since changed, so that a rollout replaces it. */
    public MemberState needingRestart() {
        return new MemberState(
                role, health, lag, detail, ineligible, eligibleSoon, cannotStart, explainsUnreadiness, true);
    }

    private static MemberState of(Role role, Health health, @Nullable Lag lag, @Nullable String detail) {
        return new MemberState(role, health, lag, detail, null, false, false, false, false);
    }
}
