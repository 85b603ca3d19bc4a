package dev.dbops.cluster;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pod of a component, with its replication role and health.
 *
 * @param uid the pod's UID, or null if the pod does not exist
 * @param detail why the member is unhealthy, such as "has no pod"
 * @param cannotStart whether waiting is unlikely to help, as with an image that cannot be pulled
 * @param ineligible the reason that the member must not become primary, or null if it may
 * @param outdated whether the pod was created from an older template
 * @param zone the node's zone, if the worker can read it; set only by {@link ClusterActivities#survey}
 * @param running the pod's actual images and resources; set only by {@link ClusterActivities#survey}
 */
public record Member(
        String name,
        @Nullable String uid,
        boolean ready,
        Role role,
        Health health,

        @Nullable String detail,
        boolean cannotStart,
        @Nullable String ineligible,
        boolean outdated,
        @Nullable Lag lag,
        @Nullable String node,
        @Nullable String zone,
        @Nullable Template running) {

    /** The largest replication lag, in bytes, at which a replica still counts as caught up. */
    public static final long CAUGHT_UP_BYTES = 1 << 20;

    public static Member absent(String name) {
        return new Member(
                name, null, false, Role.UNKNOWN, Health.DOWN, "has no pod", false, null, false, null, null, null, null);
    }

    public static Optional<String> firstProblem(List<Member> members) {
        return members.stream()
                .filter(member -> !member.healthy())
                .map(Member::condition)
                .findFirst();
    }

    /** Returns the replication lag in bytes, or null if the lag is unknown or measured in another unit. */
    public @Nullable Long lagBytes() {
        return lag != null && lag.unit() == Lag.Unit.BYTES ? lag.amount() : null;
    }

    public boolean leads() {
        return role == Role.PRIMARY;
    }

    public boolean healthy() {
        return health == Health.HEALTHY;
    }

    /** Returns whether the member is Ready and is either the primary or a replica that is replicating, with any amount of lag. */
    public boolean replicating() {
        return health == Health.HEALTHY || health == Health.LAGGING;
    }

    public Member surveyed(@Nullable String zone, Template running) {
        return new Member(
                name, uid, ready, role, health, detail, cannotStart, ineligible, outdated, lag, node, zone, running);
    }

    public PodId pod() {
        return new PodId(name, uid);
    }

    public String condition() {
        return name + " " + requireNonNullElse(detail, "is healthy");
    }
}
