package dev.dbops.activities.queue;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.platform.Clusters;
import dev.dbops.queue.QueueActivities;
import dev.dbops.time.Durations;
import io.temporal.client.WorkflowClient;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Queues the operations on each cluster. An operation keeps its place until Temporal reports it closed; no outage or timeout removes it. */
public final class LeaseQueueActivities implements QueueActivities {
    private static final Duration POLL_PER_RUN_AHEAD = Duration.ofSeconds(2);
    private static final Duration LONGEST_POLL = Duration.ofSeconds(20);

    private final Clusters clusters;
    private final Runs runs;

    public LeaseQueueActivities(Clusters clusters, WorkflowClient temporal) {
        this.clusters = clusters;
        this.runs = new Runs(temporal);
    }

    @Override
    public Place joinQueue(ClusterRef cluster, Instant arrived) {
        QueueLease store = QueueLease.of(clusters, cluster);
        return place(store, join(store, arrived));
    }

    @Override
    public Place takeTurn(ClusterRef cluster, Instant arrived) {
        QueueLease store = QueueLease.of(clusters, cluster);
        ClusterQueue queue = join(store, arrived);
        Place place = place(store, queue);
        if (place.behind() == null) {
            return place;
        }
        Duration delay = POLL_PER_RUN_AHEAD.multipliedBy(queue.positionOf(Runs.currentRunId()));
        ApplicationFailure waiting = ApplicationFailure.newBuilder()
                .setType("Waiting")
                .setMessage("waiting behind " + place.behind())
                .setCategory(ApplicationErrorCategory.BENIGN)
                .setNextRetryDelay(Durations.shorter(delay, LONGEST_POLL))
                .build();
        waiting.setStackTrace(new StackTraceElement[0]);
        throw waiting;
    }

    @Override
    public @Nullable Running jumpQueue(ClusterRef cluster) {
        ClusterQueue.Entry first = join(QueueLease.of(clusters, cluster), ClusterQueue.Entry.JUMPED)
                .entries()
                .get(0);
        return first.jumped() ? null : new Running(first.id(), first.runId());
    }

    /** A run of another Temporal service cannot be terminated from here, but losing its place stops its activities too. */
    @Override
    public void terminateRunning(ClusterRef cluster, Running operation) {
        QueueLease store = QueueLease.of(clusters, cluster);
        store.read().entries().stream()
                .filter(entry -> entry.runId().equals(operation.runId()))
                .forEach(entry -> runs.terminate(
                        entry, "terminated by the failover " + Heartbeat.info().getWorkflowId()));
        store.update(queue -> queue.abandonedBy(operation.runId()));
    }

    @Override
    public void leaveQueue(ClusterRef cluster) {
        String runId = Runs.currentRunId();
        AtomicBoolean held = new AtomicBoolean();
        ClusterQueue queue = QueueLease.of(clusters, cluster).update(before -> {
            held.set(before.positionOf(runId) == 0);
            return before.leftBy(runId);
        });
        if (held.get() && !queue.entries().isEmpty()) {
            runs.wake(queue.entries().get(0));
        }
    }

    /** Records that the cleanup after a terminated operation is done. Until then, each operation that reaches the front is told to clean up. */
    public void noteCleanedUp(ClusterRef cluster) {
        QueueLease.of(clusters, cluster).update(ClusterQueue::cleanedUp);
    }

    @Override
    public List<String> readQueue(ClusterRef cluster) {
        return readNamedQueue(clusters.queueOf(cluster));
    }

    /** Returns the operations in the queue with this name, as given by {@link Clusters#queueOf}. */
    public List<String> readNamedQueue(ClusterRef queue) {
        return new QueueLease(clusters.api(), queue)
                .read().entries().stream()
                        .filter(entry -> !runs.hasClosed(entry))
                        .map(ClusterQueue.Entry::id)
                        .toList();
    }

    private ClusterQueue join(QueueLease store, Instant arrived) {
        ClusterQueue.Entry own = runs.current(arrived);
        return store.update(before -> {
            ClusterQueue queue = before;
            while (!queue.entries().isEmpty()
                    && queue.positionOf(own.runId()) != 0
                    && runs.hasClosed(queue.entries().get(0))) {
                queue = queue.abandonedBy(queue.entries().get(0).runId());
            }
            if (queue.full() && queue.positionOf(own.runId()) < 0) { // drop ended runs, to make room
                for (ClusterQueue.Entry closed :
                        queue.entries().stream().filter(runs::hasClosed).toList()) {
                    queue = queue.abandonedBy(closed.runId());
                }
            }
            return queue.joinedBy(own);
        });
    }

    private Place place(QueueLease store, ClusterQueue queue) {
        int position = queue.positionOf(Runs.currentRunId());
        if (position == 0) {
            return new Place(null, queue.afterTermination());
        }
        ClusterQueue.Entry holder = queue.entries().get(0);
        String why = runs.isForeign(holder)
                ? "; it belongs to another Temporal service (" + holder.address()
                        + "), and if it has ended, clear it with: " + store.howToClear()
                : runs.hold(holder)
                        .map(hold -> "; " + holder.id() + " is " + hold.explain(holder.id()))
                        .orElse("");
        return new Place(holder.id() + (position > 1 ? " and " + (position - 1) + " more" : "") + why, false);
    }
}
