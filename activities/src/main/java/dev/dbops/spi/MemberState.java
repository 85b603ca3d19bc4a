package dev.dbops.spi;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import org.jspecify.annotations.Nullable;

/** What the database said of one member. Each text ends a sentence that begins with the member's name. */
public record MemberState(
        Role role,
        Health health,
        @Nullable Lag lag,
        @Nullable String detail,
        @Nullable String ineligible,
        boolean cannotStart,
        boolean explainsUnreadiness,
        boolean outdated) {
    /** Healthy, with nothing to say of lag. */
    public static MemberState healthy(Role role) {
        return of(role, Health.HEALTHY, null, null);
    }

    /** A replica that follows the primary. */
    public static MemberState following(Lag lag) {
        return lag.caughtUp()
                ? of(Role.REPLICA, Health.HEALTHY, lag, null)
                : of(Role.REPLICA, Health.LAGGING, lag, "lags by " + lag);
    }

    /** A replica that follows the primary but has not caught up, whatever its lag. */
    public static MemberState behind(String detail) {
        return of(Role.REPLICA, Health.LAGGING, null, detail);
    }

    /** Running, but not playing its part. */
    public static MemberState ailing(Role role, String detail) {
        return of(role, Health.AILING, null, detail);
    }

    /** Known not to be running. */
    public static MemberState down(String detail) {
        return of(Role.UNKNOWN, Health.DOWN, null, detail);
    }

    /** No answer, which is not the same as down. */
    public static MemberState silent(String detail) {
        return of(Role.UNKNOWN, Health.UNKNOWN, null, detail);
    }

    public MemberState ineligibleBecause(@Nullable String reason) {
        return new MemberState(role, health, lag, detail, reason, cannotStart, explainsUnreadiness, outdated);
    }

    /** Waiting is unlikely to help. */
    public MemberState hopeless() {
        return new MemberState(role, health, lag, detail, ineligible, true, explainsUnreadiness, outdated);
    }

    /** The member plays its part, and its probe fails for a reason that is the whole cluster's. */
    public MemberState whateverItsProbeSays() {
        return new MemberState(role, health, lag, detail, ineligible, cannotStart, true, outdated);
    }

    /** It started with a file or a Secret that has changed since, so a rollout replaces it. */
    public MemberState needingRestart() {
        return new MemberState(role, health, lag, detail, ineligible, cannotStart, explainsUnreadiness, true);
    }

    private static MemberState of(Role role, Health health, @Nullable Lag lag, @Nullable String detail) {
        return new MemberState(role, health, lag, detail, null, false, false, false);
    }
}
