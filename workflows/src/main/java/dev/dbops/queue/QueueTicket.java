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

/** One run's place in a cluster's queue. */
public final class QueueTicket {
    private static final Duration LONGEST_WAIT = Duration.ofHours(24);
    private static final Duration CALL_LIMIT = Duration.ofMinutes(2);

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

    /** Waits until the run is first. The run ahead signals when it leaves; the retried activity notices if it was terminated. */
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
                // Also on a cancellation, so that no late attempt can join again after this run has left.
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

    /** Never fails, because a leftover entry is ignored once this run has closed. */
    public void leave(ClusterRef cluster) {
        if (!joined) {
            return;
        }
        joined = false;
        try {
            Stubs.of(QueueActivities.class, "leave the queue", CALL_LIMIT).leaveQueue(cluster);
        } catch (ActivityFailure failure) {
            Workflow.getLogger(QueueTicket.class).warn("Could not leave the queue: {}", Failures.message(failure));
        }
        arrived = Instant.ofEpochMilli(Workflow.currentTimeMillis());
    }
}
