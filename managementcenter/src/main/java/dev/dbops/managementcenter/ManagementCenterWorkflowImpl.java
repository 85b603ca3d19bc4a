package dev.dbops.managementcenter;

import static dev.dbops.managementcenter.CenterPhase.Configuring;
import static dev.dbops.managementcenter.CenterPhase.Failed;
import static dev.dbops.managementcenter.CenterPhase.Pending;
import static dev.dbops.managementcenter.CenterPhase.Running;
import static dev.dbops.managementcenter.CenterPhase.Terminating;

import dev.dbops.failure.Failures;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles a ManagementCenter. Each reconciliation reads all its state from Kubernetes, including the progress of LDAP setup, so
 * the workflow can be terminated or lose its worker at any point. Only the deadline of a pending rollout or deletion is lost.
 */
public final class ManagementCenterWorkflowImpl implements ManagementCenterWorkflow {
    private static final Duration DEADLINE = Duration.ofMinutes(10);
    private static final int HISTORY_EVENTS = 1000;

    // Kubernetes watches signal most changes. These rechecks catch expired deadlines, and changes that were missed.
    private static final Duration RECHECK_RUNNING = Duration.ofMinutes(10);
    private static final Duration RECHECK_OTHERWISE = Duration.ofSeconds(30);

    /** How long to wait for late watch signals after a deletion. Temporal rejects a workflow's completion if a signal has just arrived. */
    private static final Duration LAST_SIGNALS = Duration.ofSeconds(3);

    private final CenterActivities kubernetes = Workflow.newActivityStub(
            CenterActivities.class,
            ActivityOptions.newBuilder()
                    .setStartToCloseTimeout(Duration.ofSeconds(30))
                    .setRetryOptions(RetryOptions.newBuilder()
                            .setInitialInterval(Duration.ofMillis(200))
                            .setMaximumAttempts(8)
                            .build())
                    .build());

    private boolean woken;
    private @Nullable Waiting waiting;
    private @Nullable Shown shown;

    @Override
    public void run(CenterRef center, @Nullable Waiting carried) {
        waiting = carried;
        while (Workflow.getInfo().getHistoryLength() < HISTORY_EVENTS) {
            woken = false;
            shown = null;
            try {
                Inspection found = kubernetes.inspect(center);
                if (found instanceof Inspection.Gone) {
                    if (Workflow.await(LAST_SIGNALS, () -> woken)) {
                        continue;
                    }
                    return;
                }
                actOn(found);
            } catch (ActivityFailure failure) {
                Workflow.getLogger(getClass()).warn("ManagementCenter {}: {}", center, Failures.message(failure));
            }
            boolean running = shown != null && shown.report().phase() == Running;
            Workflow.await(running ? RECHECK_RUNNING : RECHECK_OTHERWISE, () -> woken);
        }
        Workflow.continueAsNew(center, waiting);
    }

    private void actOn(Inspection found) {
        if (found instanceof Inspection.Accepted accepted) {
            reportingFailure(accepted.revision(), Failed, () -> converge(accepted.revision(), accepted.login()));
        } else if (found instanceof Inspection.Refused refused) {
            reportingFailure(refused.revision(), Failed, () -> report(refused.revision(), Failed, refused.problems()));
        } else if (found instanceof Inspection.Deleting deleting) {
            reportingFailure(deleting.revision(), Terminating, () -> delete(deleting.revision()));
        }
    }

    private void converge(SpecRevision revision, LoginStep login) {
        kubernetes.applyServiceAndFiles(revision);
        if (login != LoginStep.KEEP) {
            String step = (login == LoginStep.SET_UP_LDAP ? "setting up" : "removing") + " LDAP (step 1 of 2): ";
            Readiness firstStart = kubernetes.rollOut(revision, login);
            Waiting wait = startWaiting(revision, Pending);
            if (firstStart.state() != Readiness.State.READY) {
                reportNotReady(firstStart, wait, step);
                return;
            }
            startWaiting(revision, Configuring);
        }
        boolean secondStart = waiting != null && waiting.phase() == Configuring;
        Waiting wait = startWaiting(revision, secondStart ? Configuring : Pending);
        String step = secondStart ? "restarting with the saved login settings (step 2 of 2): " : "";
        Readiness pod = kubernetes.rollOut(revision, LoginStep.KEEP);
        if (pod.state() == Readiness.State.READY) {
            waiting = null;
            report(revision, Running, "");
        } else {
            reportNotReady(pod, wait, step);
        }
    }

    private void delete(SpecRevision revision) {
        Waiting wait = startWaiting(revision, Terminating);
        List<String> left = kubernetes.deleteObjects(revision);
        // Stop waiting at the deadline: objects that still exist are blocked by another controller's finalizer.
        if (left.isEmpty() || isOverdue(wait)) {
            kubernetes.removeFinalizer(revision);
            woken = true;
        } else {
            report(revision, Terminating, "waiting for these to be deleted: " + String.join(", ", left));
        }
    }

    private void reportNotReady(Readiness pod, Waiting wait, String step) {
        if (pod.state() == Readiness.State.BROKEN) {
            report(wait.revision(), Failed, step + pod.cause());
        } else if (isOverdue(wait)) {
            String overdue = "not ready after " + DEADLINE.toMinutes() + " minutes: ";
            report(wait.revision(), Failed, step + overdue + pod.cause());
        } else {
            report(wait.revision(), wait.phase(), step + pod.cause());
        }
    }

    /** Returns the current deadline, or starts a new one if the spec's revision or the phase has changed. */
    private Waiting startWaiting(SpecRevision revision, CenterPhase phase) {
        if (waiting == null || !waiting.revision().equals(revision) || waiting.phase() != phase) {
            waiting = new Waiting(revision, phase, now().plus(DEADLINE));
        }
        return waiting;
    }

    private void reportingFailure(SpecRevision revision, CenterPhase phase, Runnable steps) {
        try {
            steps.run();
        } catch (ActivityFailure failure) {
            if (failure.getCause() instanceof ApplicationFailure cause
                    && SpecRevision.SUPERSEDED.equals(cause.getType())) {
                woken = true;
            } else {
                report(revision, phase, Failures.message(failure));
            }
        }
    }

    private void report(SpecRevision revision, CenterPhase phase, String message) {
        CenterReport report = new CenterReport(revision, phase, message);
        shown = new Shown(report, kubernetes.report(report));
        Workflow.setCurrentDetails(phase.name());
    }

    private static boolean isOverdue(Waiting wait) {
        return !now().isBefore(wait.deadline());
    }

    private static Instant now() {
        return Instant.ofEpochMilli(Workflow.currentTimeMillis());
    }

    @Override
    public void wake() {
        woken = true;
    }

    @Override
    public @Nullable Shown status() {
        return woken ? null : shown;
    }
}
