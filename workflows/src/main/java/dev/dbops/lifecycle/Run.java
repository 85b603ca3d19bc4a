package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Versions;
import dev.dbops.temporal.Stubs;
import dev.dbops.time.Durations;
import dev.dbops.undo.Change;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * All that a step or a planner sees of the lifecycle: the operation, for one purpose and until one deadline.
 *
 * @param summary what the web UI shows beside each activity
 */
public record Run(Execution execution, Purpose purpose, Deadline deadline, String summary) {
    /** Lets a wait that has reached its own limit explain itself before Temporal times it out. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    /** Only the steps of the plan are paused for approvals, recorded for dbops undo, and checked at the end. */
    enum Purpose {
        PLANNING,
        REPAIR,
        PLAN,
        UNDO
    }

    public <A> A activities(Class<A> type) {
        return Stubs.of(type, summary, deadline.remaining().plus(GRACE));
    }

    public ClusterRef cluster() {
        return execution.request.target().ref();
    }

    public Cluster observe() {
        return execution.saw(look(
                ClusterActivities.class,
                clusters -> SAFE_BY_DEFAULT.applies()
                        ? clusters.survey(cluster(), restoring())
                        : clusters.observe(cluster())));
    }

    /** The last snapshot, however old, for what does not change. */
    public Cluster lastSeen() {
        return execution.lastSeen();
    }

    /** The hazard codes that the request or the cluster accepts. */
    public List<String> accepted() {
        return execution.accepted();
    }

    /** Fails if the database no longer holds what it held. For a step that has just seen members return. */
    public void checkData(String component) {
        execution.data.check(component, this);
    }

    /** Whether all that is known of the component's health is what Kubernetes says, so that it must not be called healthy. */
    public boolean unasked(String component) {
        return execution.lastSeen().component(component).database().unasked();
    }

    /** What {@link CheckImage} has found. */
    public Optional<Versions.Series> imageSeries(String component) {
        return Optional.ofNullable(execution.imageSeries.get(component));
    }

    /** The cluster before this run changed it. "One more member" counts from there, so starting over does not do it twice. */
    public Cluster before(Cluster now) {
        return execution.planned.isEmpty() ? now : execution.planned.getFirst();
    }

    /** For a wait on one member. */
    public Scope scope(String component) {
        return scope(component, execution.request.options().memberTimeout());
    }

    public Scope scope(String component, Duration atMost) {
        Duration limit = Durations.shorter(atMost, deadline.remaining());
        return new Scope(
                cluster(),
                component,
                limit,
                execution.request.options().memberTimeout(),
                accepted(),
                restoring(),
                execution.request.options().requirePoolerHold() && !restoring(),
                execution.planned.stream()
                        .flatMap(cluster -> cluster.components().stream())
                        .filter(each -> each.name().equals(component))
                        .anyMatch(Component::hadRoles));
    }

    /** For a wait that may take all the time that is left, such as a new member's first copy. */
    public Scope patientScope(String component) {
        return scope(component, deadline.remaining());
    }

    public boolean cancelled() {
        return execution.whole.isCancelRequested();
    }

    /** Runs work that a cancellation must not cut short. */
    public void uninterrupted(Runnable work) {
        Workflow.newDetachedCancellationScope(work).run();
    }

    public boolean outOfTime() {
        return deadline.remaining().isZero();
    }

    /** For work that the timeout must not cut short either. It gains the operation no time for further steps. */
    public Run withOvertime(Duration time) {
        return new Run(execution, purpose, new Deadline(time), summary);
    }

    /** For members that an earlier change has broken: a pod that never came up then counts as down. */
    public Run repairing() {
        return new Run(execution, Purpose.REPAIR, deadline, summary);
    }

    /** Takes steps that the plan did not list, as undoing does, unless they would lose data. They are not themselves undone. */
    public void perform(Plan plan) {
        execution.perform(plan, this);
    }

    public void warn(String warning) {
        execution.progress.warn(warning);
    }

    /** Notes for how long the step under way kept clients waiting. */
    public void stalled(Duration stall) {
        execution.progress.stalled(stall);
    }

    /** Tells the user of something that was changed and not put back. */
    public void leaveBehind(String leftover) {
        execution.progress.leaveBehind(leftover);
    }

    /** The same for a change that is never reversed: it is listed only if the operation does not succeed. */
    public void changedForGood(String change) {
        execution.lasting.add(change);
    }

    /** Notes what the step changed, for {@code dbops undo}. */
    public void changed(Change change) {
        if (purpose == Purpose.PLAN) {
            execution.progress.changed(change);
        }
    }

    /** Notes what the step has achieved, which must then stand until the end. */
    public void expect(Goal goal) {
        if (purpose == Purpose.PLAN && SAFE_BY_DEFAULT.applies()) {
            execution.verification.expect(goal);
        }
    }

    /** Notes that the component must serve at the end, but for members that did not when the plan was made. */
    public void expectServing(String component) {
        expect(new Goal.Serves(
                component,
                execution.planned.getLast().component(component).members().stream()
                        .filter(member -> !member.replicating())
                        .map(Member::name)
                        .toList()));
    }

    /** For a step that finds the primary where the plan did not expect it: waits for any approval that this needs. */
    public void beforeTouchingPrimary(String component) {
        if (purpose == Purpose.PLAN) {
            execution.gate.before(Impact.primaryOf(component), this);
        }
    }

    Run named(String summary) {
        return new Run(execution, purpose, deadline, summary);
    }

    <A, R> R look(Class<A> type, Function<A, R> call) {
        return Stubs.shortcut(type, call, () -> call.apply(activities(type)));
    }

    private boolean restoring() {
        return purpose == Purpose.REPAIR || purpose == Purpose.UNDO;
    }
}
