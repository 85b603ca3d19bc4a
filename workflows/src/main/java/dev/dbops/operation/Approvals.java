package dev.dbops.operation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approval;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.hold.Approver;
import dev.dbops.hold.Drift;
import dev.dbops.hold.Hold;
import dev.dbops.hold.Holds;
import dev.dbops.template.HeldRollouts;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits for people. An approval counts only for the hold during which it arrives, so nobody approves what they could not see. */
final class Approvals {
    private final Holds holds;
    private final Progress progress;
    private final List<Reach> granted = new ArrayList<>();
    private @Nullable Plan approved;
    private @Nullable Approver approver;

    Approvals(Holds holds, Progress progress) {
        this.holds = holds;
        this.progress = progress;
    }

    void receive(@Nullable Approver sender) {
        approver = approver != null ? approver : requireNonNullElse(sender, Approver.UNNAMED);
    }

    /** Whether one was asked for, and none has been given. */
    boolean outstanding() {
        return holds.approval() != null && granted.isEmpty();
    }

    boolean outstandingAtStart() {
        return outstanding() && holds.approval() == ApprovalPoint.START;
    }

    /** What must be approved before this plan changes anything at all, if anything must. */
    Optional<Reach> dueBefore(Plan plan, Cluster cluster) {
        if (outstandingAtStart() || !HeldRollouts.warnings(cluster).isEmpty()) {
            return Optional.of(Reach.EVERYTHING);
        }
        return plan.steps().stream()
                .map(step -> step.reach(cluster))
                .filter(Reach::changes)
                .findFirst()
                .filter(this::due);
    }

    boolean due(Reach reach) {
        return holds.approval() != null
                && reach.touchesPrimary()
                && granted.stream()
                        .noneMatch(
                                given -> given.component() == null || reach.component() == null || given.equals(reach));
    }

    void awaitStart(Plan plan, Reach reach) {
        await(reach);
        approved = plan;
    }

    void await(Reach reach) {
        String of = holds.approval() == ApprovalPoint.START
                ? "to start"
                : "to touch the primary" + (reach.component() == null ? "" : " of " + reach.component());
        Instant now = Progress.now();
        approver = null;
        progress.hold(new Hold(Hold.Kind.APPROVAL, "approval " + of, now, now.plus(holds.approvalTimeout())));
        boolean given = Workflow.await(holds.approvalTimeout(), () -> approver != null);
        CancellationScope.throwCanceled();
        if (!given) {
            throw new PermanentFailure("waited " + Durations.format(holds.approvalTimeout()) + " for approval " + of
                    + ", but none came; submit it again, with a longer --approval-timeout if need be");
        }
        granted.add(reach);
        progress.approved(new Approval(requireNonNull(approver).by(), Progress.now(), of));
    }

    /** Refuses a plan other than the one that was approved. */
    void requireApproved(Supplier<Plan> fresh) {
        Optional.ofNullable(approved)
                .flatMap(plan -> Drift.between(plan, fresh.get()))
                .ifPresent(change -> {
                    throw new Refusal("the plan is no longer the one that was approved: " + change
                            + "; submit the operation again to approve the new one");
                });
    }

    /** Where the plan will be held, for whoever reads it first. */
    List<String> notes(Plan plan, Cluster cluster) {
        if (holds.approval() != ApprovalPoint.PRIMARY) {
            return holds.approval() == null ? List.of() : List.of("it waits for approval before the first step");
        }
        return List.of(plan.steps().stream()
                .filter(step -> step.reach(cluster).touchesPrimary())
                .findFirst()
                .map(step -> "it waits for approval before '" + step.name() + "'")
                .orElse("no step touches a primary, so it does not wait for approval"));
    }
}
