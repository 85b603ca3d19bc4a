package dev.dbops.activities.queue;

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

/** The queue. A place is held for as long as Temporal says that its run is open, so neither an outage nor a clock frees it. */
public final class LeaseQueueActivities implements QueueActivities {
    private static final Duration LOOK_AGAIN_FOR_EACH_AHEAD = Duration.ofSeconds(2);
    private static final Duration LOOK_AGAIN_AT_MOST = Duration.ofSeconds(20);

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
        ClusterQueue line = join(store, arrived);
        Place place = place(store, line);
        if (place.behind() == null) {
            return place;
        }
        ApplicationFailure waiting = ApplicationFailure.newBuilder()
                .setType("Waiting")
                .setMessage("waiting behind " + place.behind())
                .setCategory(ApplicationErrorCategory.BENIGN)
                .setNextRetryDelay(Durations.shorter(
                        LOOK_AGAIN_FOR_EACH_AHEAD.multipliedBy(line.positionOf(Runs.currentRunId())),
                        LOOK_AGAIN_AT_MOST))
                .build();
        waiting.setStackTrace(new StackTraceElement[0]);
        throw waiting;
    }

    @Override
    public void leaveQueue(ClusterRef cluster) {
        String runId = Runs.currentRunId();
        AtomicBoolean held = new AtomicBoolean();
        ClusterQueue line = QueueLease.of(clusters, cluster).update(before -> {
            held.set(before.positionOf(runId) == 0);
            return before.leftBy(runId);
        });
        if (held.get() && !line.entries().isEmpty()) {
            runs.wake(line.entries().get(0));
        }
    }

    /** Until this is noted, each run that comes to the front is told to clean up after the terminated one. */
    public void noteCleanedUp(ClusterRef cluster) {
        QueueLease.of(clusters, cluster).update(ClusterQueue::cleanedUp);
    }

    @Override
    public List<String> readQueue(ClusterRef cluster) {
        return readQueue(clusters, cluster);
    }

    public List<String> readQueue(Clusters finder, ClusterRef cluster) {
        return QueueLease.toJoin(finder, cluster).read().entries().stream()
                .filter(entry -> !runs.hasClosed(entry))
                .map(ClusterQueue.Entry::id)
                .toList();
    }

    private ClusterQueue join(QueueLease store, Instant arrived) {
        ClusterQueue.Entry own = runs.current(arrived);
        return store.update(before -> {
            ClusterQueue line = before;
            while (!line.entries().isEmpty()
                    && line.positionOf(own.runId()) != 0
                    && runs.hasClosed(line.entries().get(0))) {
                line = line.abandonedBy(line.entries().get(0).runId());
            }
            if (line.full() && line.positionOf(own.runId()) < 0) { // waiters that were terminated must not count
                for (ClusterQueue.Entry closed :
                        line.entries().stream().filter(runs::hasClosed).toList()) {
                    line = line.abandonedBy(closed.runId());
                }
            }
            return line.joinedBy(own);
        });
    }

    private Place place(QueueLease store, ClusterQueue line) {
        int position = line.positionOf(Runs.currentRunId());
        if (position == 0) {
            return new Place(null, line.afterTermination());
        }
        ClusterQueue.Entry holder = line.entries().get(0);
        String why = runs.isForeign(holder)
                ? "; it belongs to another Temporal service (" + holder.address()
                        + "), and if it has ended, clear it with: " + store.howToClear()
                : runs.hold(holder)
                        .map(hold -> "; " + holder.id() + " is " + hold.explain(holder.id()))
                        .orElse("");
        return new Place(holder.id() + (position > 1 ? " and " + (position - 1) + " more" : "") + why, false);
    }
}
