package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterRef;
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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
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
    private final Deque<Approver> received = new ArrayDeque<>();
    private final Approvers approvers;
    /** Where the operation waits: the earlier of the points that the request and the cluster's annotation name. */
    private @Nullable ApprovalPoint point;

    private boolean demanded;
    private @Nullable Approver ofFleet;

    Approvals(Holds holds, Progress progress, Events events) {
        this.events = events;
        this.holds = holds;
        this.progress = progress;
        this.approvers = new Approvers(progress);
        this.point = holds.approval();
    }

    void receive(@Nullable Approver sender) {
        if (sender != null && sender.hasUnknownField() && REFUSES_HARM.applies()) {
            progress.warn(
                    "an approve signal was ignored because it had an unknown field; send \"NAME\" or {\"by\": \"NAME\"}");
            progress.publish();
        } else if (sender != null && sender.wholeFleet() && progress.origin.fleet() != null) {
            ofFleet = sender;
            received.add(sender);
        } else {
            received.add(requireNonNullElse(sender, Approver.UNNAMED));
        }
    }

    /** Adds the approval that the cluster's annotation demands, if any. Removing the annotation later does not lift the demand. */
    void demand(Cluster cluster) {
        demand(cluster.ref(), cluster.approvalPoints());
    }

    void demand(ClusterRef cluster, List<String> points) {
        for (String value : points) {
            ApprovalPoint asked = Arrays.stream(ApprovalPoint.values())
                    .filter(each -> each.name().equalsIgnoreCase(value))
                    .findFirst()
                    .orElseThrow(() -> new Refusal(cluster + " has the annotation " + ApprovalPoint.ANNOTATION + "="
                            + value + "; set it to start or primary, or remove it"));
            point = point == ApprovalPoint.START ? point : asked;
            demanded = true;
        }
    }

    /** Returns whether the request (--approval) or the cluster asks for an approval that nobody has given yet. */
    boolean outstanding() {
        return point != null && granted.isEmpty();
    }

    boolean outstandingAtStart() {
        return outstanding() && point == ApprovalPoint.START;
    }

    /** Returns what a person must approve before the plan makes its first change, or empty if that change needs no approval. */
    Optional<Impact> dueBefore(Plan plan, Cluster cluster, boolean repairsFirst) {
        if (outstandingAtStart() || repairsFirst || demandedWithoutPrimary(plan, cluster)) {
            return Optional.of(Impact.EVERYTHING);
        }
        return plan.steps().stream()
                .map(step -> step.impact(cluster))
                .filter(Impact::changes)
                .findFirst()
                .filter(this::due);
    }

    /** A cluster that demands approval gets it for every operation, so a plan that touches no primary waits at its start. */
    private boolean demandedWithoutPrimary(Plan plan, Cluster cluster) {
        return demanded
                && plan.steps().stream().noneMatch(step -> step.impact(cluster).touchesPrimary());
    }

    boolean due(Impact impact) {
        return point != null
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
        String of = point == ApprovalPoint.START || (demanded && impact.equals(Impact.EVERYTHING))
                ? "to start"
                : "to touch the primary" + (impact.component() == null ? "" : " of " + impact.component());
        Instant now = Progress.now();
        received.clear();
        Optional.ofNullable(ofFleet).ifPresent(received::add);
        // Unverified names cannot tell two people apart, so a requester who chose --approval may use it as a plain
        // pause.
        String notBy = demanded || progress.origin.attestation() != null ? progress.origin.requestedBy() : null;
        Hold hold = new Hold(Hold.Kind.APPROVAL, "approval " + of, now, now.plus(holds.approvalTimeout()), notBy);
        progress.hold(hold);
        Telemetry.approvalRequested();
        Approver approver;
        try {
            if (ofFleet == null) {
                String id = Workflow.getInfo().getWorkflowId();
                events.approval("AwaitingApproval", "waiting for approval " + of + "; run 'dbops approve " + id + "'");
                events.queueNotice(Notice.APPROVAL, granted.size());
            }
            approver = awaitValid(hold);
            CancellationScope.throwCanceled();
        } catch (TemporalFailure cancelled) {
            Telemetry.approvalEnded("cancelled", "");
            throw cancelled;
        }
        if (approver == null) {
            Telemetry.approvalEnded("expired", "");
            throw new PermanentFailure(
                    "waited " + Durations.format(holds.approvalTimeout()) + " for approval " + of + ", but none came"
                            + Failures.NEXT + "submit it again, with a longer --approval-timeout if necessary");
        }
        granted.add(impact);
        Approval approval = new Approval(approver.by(), Progress.now(), of, approver.attestation() != null);
        Telemetry.approvalEnded("given", approval.by());
        progress.approved(approval);
        events.approval("Approved", "approval " + of + " was given by " + approval.shownBy());
    }

    /** Returns the first approver whose approval counts, or null if none comes in time. */
    private @Nullable Approver awaitValid(Hold hold) {
        Duration left = holds.approvalTimeout();
        while (Workflow.await(left, () -> !received.isEmpty())) {
            Approver approver = received.remove();
            if (approvers.accepts(approver, hold)) {
                return approver;
            }
            left = Durations.longer(Duration.ofMillis(1), Duration.between(Progress.now(), hold.until()));
        }
        return null;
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
        if (point != ApprovalPoint.PRIMARY || demandedWithoutPrimary(plan, cluster)) {
            return point == null ? List.of() : List.of("the operation waits for approval before the first step");
        }
        return List.of(plan.steps().stream()
                .filter(step -> step.impact(cluster).touchesPrimary())
                .findFirst()
                .map(step -> "the operation waits for approval before '" + step.name() + "'")
                .orElse("no step touches a primary, so the operation does not wait for approval"));
    }
}
