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

/** The Kubernetes Events and the notices at an operation's start, approvals and end. No step waits for their delivery, and they fail nothing. */
final class Events {
    private static final Duration LIMIT = Duration.ofSeconds(15);

    /** Outlasts the restart of a worker. */
    private static final Duration TIME_TO_QUEUE = Duration.ofMinutes(5);

    private final OperationRequest request;
    private @Nullable Promise<Void> start;

    Events(OperationRequest request) {
        this.request = request;
    }

    void started() {
        start = announce("Started", "started", false);
    }

    /** A wait for approval, or its end. */
    void approval(String reason, String message) {
        if (SAFE_BY_DEFAULT.applies()) {
            Promise<Void> unused = announce(reason, message, false);
        }
    }

    /** Tells the webhook of a wait for approval, after this many others. */
    void awaitsApproval(int given) {
        queueNotice(Notice.APPROVAL, given);
    }

    /** An operation that never started gets a notice, but no Event. */
    void ended(Phase phase, String message) {
        queueNotice(Notice.ENDED, 0);
        if (start != null) {
            Promise.allOf(start, announce(phase.toString(), message, phase == Phase.FAILED))
                    .get();
        }
    }

    private void queueNotice(String event, int approvals) {
        if (request.options().dryRun() || !REFUSES_HARM.applies()) {
            return;
        }
        Function<NoticeActivities, Boolean> queue = notices -> {
            notices.queueNotice(event, approvals);
            return true;
        };
        try {
            Stubs.localFirst(
                    NoticeActivities.class,
                    queue,
                    () -> queue.apply(Stubs.of(NoticeActivities.class, "queue a notice", TIME_TO_QUEUE)));
        } catch (ActivityFailure failure) {
            if (Failures.isCancellation(failure)) {
                throw failure;
            }
            Workflow.getLogger(Events.class).warn("No notice was queued: {}", Failures.message(failure));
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
