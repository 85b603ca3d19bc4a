package dev.dbops.activities.queue;

import dev.dbops.failure.Refusal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * One cluster's queue of operations: the running operation first, then the waiting ones.
 *
 * @param afterTermination whether a running operation ended without leaving the queue, and no later run has cleaned up after it
 */
record ClusterQueue(List<Entry> entries, boolean afterTermination) {
    static final ClusterQueue EMPTY = new ClusterQueue(List.of(), false);

    private static final int MOST_WAITING = 100;

    /**
     * One operation in a cluster's queue, identified by its Temporal workflow run.
     *
     * @param service the id of the run's Temporal namespace; only workers of that namespace can check whether the run has ended
     * @param address the Temporal server's address, for messages
     */
    record Entry(String id, String runId, String service, String address, Instant arrived) {
        /** The time of arrival that puts an entry ahead of all waiting ones, also for workers of earlier releases. */
        static final Instant JUMPED = Instant.EPOCH;

        boolean jumped() {
            return arrived.equals(JUMPED);
        }
    }

    int positionOf(String runId) {
        return entries.stream().map(Entry::runId).toList().indexOf(runId);
    }

    boolean full() {
        return entries.size() > MOST_WAITING;
    }

    /** Returns the queue with the entry inserted in order of arrival, but never ahead of the running operation. */
    ClusterQueue joinedBy(Entry entry) {
        if (positionOf(entry.runId()) >= 0) {
            return this;
        } else if (full() && !entry.jumped()) {
            throw new Refusal(MOST_WAITING
                    + " operations are already waiting on this cluster, which is the limit; cancel some, or try later");
        }
        int position = entries.size();
        while (position > 1 && entries.get(position - 1).arrived().isAfter(entry.arrived())) {
            position--;
        }
        List<Entry> longer = new ArrayList<>(entries);
        longer.add(position, entry);
        return new ClusterQueue(longer, afterTermination);
    }

    ClusterQueue leftBy(String runId) {
        return without(runId, afterTermination);
    }

    ClusterQueue cleanedUp() {
        return new ClusterQueue(entries, false);
    }

    ClusterQueue abandonedBy(String runId) {
        return without(runId, afterTermination || positionOf(runId) == 0);
    }

    private ClusterQueue without(String runId, boolean afterTermination) {
        return new ClusterQueue(
                entries.stream().filter(entry -> !entry.runId().equals(runId)).toList(), afterTermination);
    }
}
