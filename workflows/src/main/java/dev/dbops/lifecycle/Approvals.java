package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approval;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.hold.Approver;
import dev.dbops.hold.Hold;
import dev.dbops.hold.Holds;
import dev.dbops.notify.NoticeActivities.Notice;
import dev.dbops.operation.Telemetry;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.MaterialChange;
import dev.dbops.plan.Plan;
import dev.dbops.time.Durations;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits for a person to run 'dbops approve'. An approval sent before the wait is ignored, so nobody approves a plan they could not see. */
final class Approvals {
    private final Holds holds;
    private final Progress progress;
    private final Events events;
    private final List<Impact> granted = new ArrayList<>();
    private @Nullable Plan approved;
    private @Nullable Approver approver;

    Approvals(Holds holds, Progress progress, Events events) {
        this.events = events;
        this.holds = holds;
        this.progress = progress;
    }

    void receive(@Nullable Approver sender) {
        if (sender != null && sender.hasUnknownField() && REFUSES_HARM.applies()) {
            progress.warn(
                    "an approve signal was ignored because it had an unknown field; send \"NAME\" or {\"by\": \"NAME\"}");
            progress.publish();
        } else if (approver == null) {
            approver = requireNonNullElse(sender, Approver.UNNAMED);
        }
    }

    /** Returns whether the request asks for an approval (--approval) that nobody has given yet. */
    boolean outstanding() {
        return holds.approval() != null && granted.isEmpty();
    }

    boolean outstandingAtStart() {
        return outstanding() && holds.approval() == ApprovalPoint.START;
    }

    /** Returns what a person must approve before the plan makes its first change, or empty if that change needs no approval. */
    Optional<Impact> dueBefore(Plan plan, Cluster cluster, boolean repairsFirst) {
        if (outstandingAtStart() || repairsFirst) {
            return Optional.of(Impact.EVERYTHING);
        }
        return plan.steps().stream()
                .map(step -> step.impact(cluster))
                .filter(Impact::changes)
                .findFirst()
                .filter(this::due);
    }

    boolean due(Impact impact) {
        return holds.approval() != null
                && impact.touchesPrimary()
                && granted.stream()
                        .noneMatch(given -> given.component() == null
                                || impact.component() == null
                                || given.component().equals(impact.component()));
    }

    void awaitStart(Plan plan, Impact impact) {
        await(impact);
        approved = plan;
    }

    void await(Impact impact) {
        String of = holds.approval() == ApprovalPoint.START
                ? "to start"
                : "to touch the primary" + (impact.component() == null ? "" : " of " + impact.component());
        Instant now = Progress.now();
        approver = null;
        progress.hold(new Hold(Hold.Kind.APPROVAL, "approval " + of, now, now.plus(holds.approvalTimeout())));
        Telemetry.approvalRequested();
        boolean given;
        try {
            String id = Workflow.getInfo().getWorkflowId();
            events.approval("AwaitingApproval", "waiting for approval " + of + "; run 'dbops approve " + id + "'");
            events.queueNotice(Notice.APPROVAL, granted.size());
            given = Workflow.await(holds.approvalTimeout(), () -> approver != null);
            CancellationScope.throwCanceled();
        } catch (TemporalFailure cancelled) {
            Telemetry.approvalEnded("cancelled", "");
            throw cancelled;
        }
        if (!given) {
            Telemetry.approvalEnded("expired", "");
            throw new PermanentFailure(
                    "waited " + Durations.format(holds.approvalTimeout()) + " for approval " + of + ", but none came"
                            + Failures.NEXT + "submit it again, with a longer --approval-timeout if necessary");
        }
        granted.add(impact);
        String by = requireNonNull(approver).by();
        Telemetry.approvalEnded("given", by);
        progress.approved(new Approval(by, Progress.now(), of));
        events.approval("Approved", "approval " + of + " was given by " + by);
    }

    /** Refuses the operation if its newly computed plan differs from the plan that a person approved. */
    void requireApproved(Supplier<Plan> fresh) {
        Function<Label, String> identity = SAFE_BY_DEFAULT.applies() ? Label::key : Label::text;
        Optional<String> change =
                approved == null ? Optional.empty() : MaterialChange.between(approved, fresh.get(), identity);
        if (change.isPresent()) {
            throw new Refusal("the plan is no longer the one that was approved: " + change.get()
                    + "; submit the operation again to approve the new one");
        }
    }

    /** Returns the notes, printed with the plan, that say before which step the operation will wait for approval. */
    List<String> notes(Plan plan, Cluster cluster) {
        if (holds.approval() != ApprovalPoint.PRIMARY) {
            return holds.approval() == null
                    ? List.of()
                    : List.of("the operation waits for approval before the first step");
        }
        return List.of(plan.steps().stream()
                .filter(step -> step.impact(cluster).touchesPrimary())
                .findFirst()
                .map(step -> "the operation waits for approval before '" + step.name() + "'")
                .orElse("no step touches a primary, so the operation does not wait for approval"));
    }
}
