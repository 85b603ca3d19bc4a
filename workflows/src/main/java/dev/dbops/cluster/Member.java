package dev.dbops.cluster;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pod of a component.
 *
 * @param uid null where the pod does not exist
 * @param detail why it is not healthy, as the end of a sentence that begins with its name
 * @param cannotStart whether waiting is unlikely to help, as with an image that cannot be pulled
 * @param ineligible why it may not become primary, if it may not
 * @param outdated whether the pod was created from an older template
 * @param zone its node's zone, if the worker can read it; set only by a survey
 * @param running the images and resources of the pod itself; set only by a survey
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

    /** How far behind a replica may be and still count as caught up. */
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

    /** Null unless the engine counts lag in bytes. */
    public @Nullable Long lagBytes() {
        return lag != null && lag.unit() == Lag.Unit.BYTES ? lag.amount() : null;
    }

    public boolean leads() {
        return role == Role.PRIMARY;
    }

    public boolean healthy() {
        return health == Health.HEALTHY;
    }

    /** Whether it is Ready and part of replication, however far behind. */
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
