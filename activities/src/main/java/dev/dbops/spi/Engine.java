package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One kind of database, as recognised for one component. It reaches the database only through the Kubernetes API, and
 * its credentials stay in the pod. Any method may be called again after a fault, so each looks before it writes.
 */
public interface Engine {
    /** The name where there is none. */
    String NONE = "none";

    /** What it is called, how its members relate, and the container that runs the database. */
    record Identity(String name, Topology topology, String container) {}

    Identity identity();

    default String name() {
        return identity().name();
    }

    default Topology topology() {
        return identity().topology();
    }

    default String container() {
        return identity().container();
    }

    /** Whether only its members can show that it fits. An operator that knows the roles itself does without such an engine. */
    default boolean presumed() {
        return false;
    }

    /** Whether its pods hold anything that matters. */
    default boolean holdsState(ComponentState state) {
        return true;
    }

    /** Asks each running member. One that does not answer is reported as silent, not thrown about. */
    DatabaseState observe(Site site);

    /**
     * Asks where each member's data is, what stops writes, what only the primary has, and what would slow a promotion. What it
     * cannot tell of a member's data, it reports as unsaved.
     */
    Survey survey(Site site, Component seen);

    /** What a start would lose, by the stop's record and the settings as they are stored now. */
    default List<Hazard> startHazards(Site site, StopRecord stop) {
        return List.of();
    }

    /** Why these members may not go down just now, if they may not. Whether one of them is the primary is the caller's concern. */
    default Optional<String> whyNotDown(Site site, Component seen, List<String> going) {
        return Disruption.obstacle(seen, going);
    }

    /** Whether the members' budget is an operator's own, and states no limit. Its survey then declares that as a hazard. */
    default boolean hasEmptyBudget(Site site) {
        return false;
    }

    /** Why the primary can never be moved, whatever the members' health. */
    default Optional<String> handoverObstacle() {
        return Optional.empty();
    }

    /**
     * Asks the database to move its primary; the candidate has just been seen caught up. Returning does not claim that it
     * worked: the outcome is judged by observing. Throws a permanent failure where it is certain that it will not.
     *
     * @param key the same for every attempt at this handover
     */
    void handOver(Site site, Handover handover, String key, Duration limit);

    /** Whether the primary, as things stand, can give up its role only by leaving replication until its pod is replaced. */
    default boolean leavesWhenHandingOver(Site site) {
        return false;
    }

    /** Whether PgBouncer may stand in front of it. */
    default boolean takesPoolers() {
        return false;
    }

    /** Why a pooler's clients may fail after a handover even though they are held, and what to do about it. */
    default Optional<String> poolerCaveat(Site site, Pod primary) {
        return Optional.empty();
    }

    /** Does now what would otherwise lengthen the primary's shutdown. Only time depends on it, so it need not succeed. */
    default void checkpoint(Site site, Pod primary) {}

    /** Whether the database's usual way to move its primary loses writes, so that an operator's script is not to be used for it. */
    default boolean needsOwnHandover() {
        return false;
    }

    /** Whether the key makes a second call harmless while the first is still at work. If not, a retry first waits and sees. */
    default boolean handsOverOncePerKey() {
        return false;
    }

    /** Waits for work that {@link #handOver} set going, such as a Job, if it was ever started. */
    default void followHandover(Site site, String key, Duration limit) {}

    /** Removes or puts back whatever any handover left, including that of a terminated operation. */
    default void cleanUp(Site site) {}

    /** Called just before every member is told to stop, be that a lone one. A stop runs from any state, so this must not insist. */
    default void beforeStopping(Site site) {}

    /** Why the database cannot be given this many members. */
    default Optional<String> scalingObstacle(Site site, int replicas) {
        return Optional.empty();
    }

    /** Called before the count goes from one size to the next, to add or remove a member where the database keeps a list. */
    default void beforeScaling(Site site, int from, int to) {}

    /** Whether the database no longer counts the members beyond this number, though their pods are still wanted. */
    default boolean removalBegun(Site site, int replicas) {
        return false;
    }

    /** Called once the pods match the count, and again until it has nothing left to wait for, which it returns. */
    default Optional<String> afterScaling(Site site) {
        return Optional.empty();
    }

    /**
     * Called at each look while these members are awaited, for a database whose members do not take up their part by themselves.
     * Returns what keeps it from helping them, if anything does.
     */
    default Optional<String> bringBack(Site site, Component seen, List<String> members) {
        return Optional.empty();
    }

    /** Called while these new pods are Ready but not yet healthy, for a database that would be slow to notice them. */
    default void hastenReturn(Site site, List<String> members) {}

    /** Like {@link #afterScaling}, once replaced pods are healthy: for a database that would go on counting the old ones. */
    default Optional<String> afterReplacing(Site site) {
        return Optional.empty();
    }

    /** Empty where the database cannot be asked what it holds. */
    default Optional<DataCheck> dataCheck() {
        return Optional.empty();
    }

    /** Empty where the version in an image does not matter, or cannot be asked. */
    default Optional<ImageCheck> imageCheck() {
        return Optional.empty();
    }

    /** Empty where a replica cannot be given a fresh copy. */
    default Optional<Rebuilder> rebuilder() {
        return Optional.empty();
    }

    /** What it knows of its settings, if anything, given the members that run. */
    default Optional<Program> program(List<Console> running) {
        return Optional.empty();
    }
}
