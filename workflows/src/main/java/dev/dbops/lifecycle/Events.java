package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterActivities.Announcement;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.notify.NoticeActivities;
import dev.dbops.notify.NoticeActivities.Notice;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Phase;
import dev.dbops.temporal.Stubs;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends Kubernetes Events and webhook notifications about an operation. A failure to send never delays or fails the operation. */
final class Events {
    private static final Duration LIMIT = Duration.ofSeconds(15);

    /** How long to retry queueing a webhook notification: long enough to outlast a worker restart. */
    private static final Duration TIME_TO_QUEUE = Duration.ofMinutes(5);

    private final OperationRequest request;
    private @Nullable Promise<Void> start;

    Events(OperationRequest request) {
        this.request = request;
    }

    void started() {
        start = announce("Started", "started", false);
    }

    /** Records a Kubernetes Event when the operation starts or stops waiting for approval. */
    void approval(String reason, String message) {
        if (SAFE_BY_DEFAULT.applies()) {
            Promise<Void> unused = announce(reason, message, false);
        }
    }

    /** Queues a webhook notification that the operation has ended. Also records a Kubernetes Event, unless the operation never started. */
    void ended(Phase phase, String message) {
        queueNotice(Notice.ENDED, 0);
        if (start != null) {
            Promise.allOf(start, announce(phase.toString(), message, phase == Phase.FAILED))
                    .get();
        }
    }

    /** Queues a webhook notification. The count of approvals so far keeps a second request for approval from being dropped as a duplicate. */
    void queueNotice(String event, int approvals) {
        if (request.options().dryRun() || !REFUSES_HARM.applies()) {
            return;
        }
        Function<NoticeActivities, Boolean> queue = notices -> {
            notices.queueNotice(event, approvals);
            return true;
        };
        NoticeActivities retried = Stubs.of(NoticeActivities.class, "queue a notification", TIME_TO_QUEUE);
        try {
            Stubs.localFirst(NoticeActivities.class, queue, () -> queue.apply(retried));
        } catch (ActivityFailure failure) {
            if (Failures.isCancellation(failure)) {
                throw failure;
            }
            Workflow.getLogger(Events.class)
                    .warn(
                            "Could not queue a notification for the webhook, so it may not be sent; the operation is not affected: {}",
                            Failures.message(failure));
        }
    }

    private Promise<Void> announce(String reason, String message, boolean warning) {
        ClusterRef cluster = request.target().ref();
        Announcement announcement = new Announcement(
                request.type().workflowType() + reason, Workflow.getInfo().getWorkflowId() + ": " + message, warning);
        ClusterActivities retried = Stubs.of(ClusterActivities.class, "record an Event", LIMIT);
        return Stubs.localFirst(
                ClusterActivities.class,
                once -> {
                    once.announce(cluster, announcement);
                    return Workflow.newPromise(null);
                },
                () -> Async.procedure(retried::announce, cluster, announcement).exceptionally(ignored -> null));
    }
}
