package dev.dbops.lifecycle;

import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterActivities.Announcement;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Phase;
import dev.dbops.temporal.Stubs;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The Kubernetes Events at an operation's start, approvals and end. They are a courtesy: no step waits for their retries, and they fail nothing. */
final class Events {
    private static final Duration LIMIT = Duration.ofSeconds(15);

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
        Promise<Void> unused = announce(reason, message, false);
    }

    /** Says nothing of an operation that never started. */
    void ended(Phase phase, String message) {
        if (start != null) {
            Promise.allOf(start, announce(phase.toString(), message, phase == Phase.FAILED))
                    .get();
        }
    }

    private Promise<Void> announce(String reason, String message, boolean warning) {
        ClusterRef cluster = request.target().ref();
        Announcement announcement = new Announcement(
                request.type().workflowType() + reason, Workflow.getInfo().getWorkflowId() + ": " + message, warning);
        ClusterActivities retried = Stubs.of(ClusterActivities.class, "record an Event", LIMIT);
        return Stubs.shortcut(
                ClusterActivities.class,
                once -> {
                    once.announce(cluster, announcement);
                    return Workflow.newPromise(null);
                },
                () -> Async.procedure(retried::announce, cluster, announcement).exceptionally(ignored -> null));
    }
}
