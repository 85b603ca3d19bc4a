package dev.dbops.queue;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.operation.Telemetry;
import dev.dbops.queue.QueueActivities.Place;
import dev.dbops.temporal.Stubs;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Joins, waits in and leaves the queue that lets one operation at a time change a cluster. */
public final class QueueTicket {
    private static final Duration LONGEST_WAIT = Duration.ofHours(24);
    private static final Duration CALL_LIMIT = Duration.ofMinutes(2);

    /** How long the activities of a terminated operation can run on, until a heartbeat or the queue's fence stops them. */
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(6);

    private boolean joined;
    private boolean woken;
    private long joinedAtMillis;
    private Instant arrived = Instant.ofEpochMilli(Workflow.getInfo().getRunStartedTimestampMillis());

    public Place join(ClusterRef cluster) {
        joinedAtMillis = joined ? joinedAtMillis : Workflow.currentTimeMillis();
        joined = true;
        woken = false;
        return measured(
                Stubs.of(QueueActivities.class, "join the queue", CALL_LIMIT).joinQueue(cluster, arrived));
    }

    /** Goes to the front of the queue. Returns the id of the operation that was terminated for it, once that can no longer act. */
    public Optional<String> takeOver(ClusterRef cluster) {
        QueueActivities queue = Stubs.of(QueueActivities.class, "go to the front of the queue", CALL_LIMIT);
        joinedAtMillis = Workflow.currentTimeMillis();
        joined = true;
        QueueActivities.Running running = queue.jumpQueue(cluster);
        if (running != null) {
            queue.terminateRunning(cluster, running);
            Workflow.sleep(TIME_TO_STOP);
        }
        await(cluster, join(cluster));
        return Optional.ofNullable(running).map(QueueActivities.Running::id);
    }

    /** Waits until this operation is first in the queue. The operation ahead signals when it leaves; polling is needed in case it is terminated. */
    public Place await(ClusterRef cluster, Place joinedAt) {
        Place place = joinedAt;
        while (place.behind() != null) {
            QueueActivities queue = Stubs.of(QueueActivities.class, "wait in the queue", LONGEST_WAIT);
            List<Promise<Place>> polled = new ArrayList<>();
            CancellationScope polling =
                    Workflow.newCancellationScope(() -> polled.add(Async.function(queue::takeTurn, cluster, arrived)));
            polling.run();
            try {
                Workflow.await(() -> woken || polled.get(0).isCompleted());
                if (polled.get(0).isCompleted()) {
                    return measured(polled.get(0).get());
                }
                polling.cancel();
            } finally {
                // Wait for the polling activity to end, even if cancelled, or a late retry could put this operation
                // back in the queue.
                RuntimeException unused = polled.get(0).getFailure();
            }
            place = join(cluster);
        }
        return place;
    }

    private Place measured(Place place) {
        if (place.behind() == null) {
            Telemetry.queued(Duration.ofMillis(Workflow.currentTimeMillis() - joinedAtMillis));
        }
        return place;
    }

    public void wake() {
        woken = true;
    }

    /** Leaves the cluster's queue. Errors are only logged, because other operations ignore the queue entry of a workflow that has ended. */
    public void leave(ClusterRef cluster) {
        if (!joined) {
            return;
        }
        joined = false;
        try {
            Stubs.of(QueueActivities.class, "leave the queue", CALL_LIMIT).leaveQueue(cluster);
        } catch (ActivityFailure failure) {
            Workflow.getLogger(QueueTicket.class)
                    .warn(
                            "Could not leave the cluster's queue of operations; the next operation will remove this entry once this workflow has ended: {}",
                            Failures.message(failure));
        }
        arrived = Instant.ofEpochMilli(Workflow.currentTimeMillis());
    }
}
