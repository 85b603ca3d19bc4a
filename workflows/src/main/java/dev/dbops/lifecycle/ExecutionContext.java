package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Versions;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Restored;
import dev.dbops.operation.Rights;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.StepContext;
import dev.dbops.temporal.Stubs;
import dev.dbops.time.Deadline;
import dev.dbops.time.Durations;
import dev.dbops.undo.Change;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The {@link StepContext} that a running operation passes to its planner and steps. Each instance has its own deadline. */
record ExecutionContext(Execution execution, Purpose purpose, Deadline deadline, String summary)
        implements StepContext {
    /** Added to each activity's Temporal timeout, so that the activity can report what it was waiting for before Temporal times it out. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    /** What an ExecutionContext is used for. Only steps run under PLAN wait for approvals, are recorded for 'dbops undo', and are verified. */
    enum Purpose {
        PLANNING,
        REPAIR,
        PLAN,
        UNDO
    }

    @Override
    public OperationRequest request() {
        return execution.request;
    }

    @Override
    public <A> A activities(Class<A> type) {
        return Stubs.of(type, summary, timeLeft().plus(GRACE));
    }

    @Override
    public Cluster observe() {
        return execution.saw(read(
                ClusterActivities.class,
                clusters -> SAFE_BY_DEFAULT.applies()
                        ? clusters.survey(cluster(), restoring())
                        : clusters.observe(cluster())));
    }

    @Override
    public Cluster lastSeen() {
        return execution.lastSeen();
    }

    @Override
    public Cluster before(Cluster now) {
        return execution.planned.isEmpty() ? now : execution.planned.getFirst();
    }

    @Override
    public List<String> accepted() {
        return execution.accepted();
    }

    @Override
    public Scope scope(String component, Duration atMost) {
        boolean byRole = execution.planned.stream()
                .flatMap(cluster -> cluster.components().stream())
                .anyMatch(each -> each.name().equals(component) && each.hadRoles());
        return new Scope(
                cluster(),
                component,
                Durations.shorter(atMost, timeLeft()),
                request().options().memberTimeout(),
                accepted(),
                restoring(),
                request().options().requirePoolerHold() && !restoring(),
                byRole);
    }

    @Override
    public Duration timeLeft() {
        return deadline.remaining();
    }

    @Override
    public StepContext withOwnDeadline(Duration time) {
        return new ExecutionContext(execution, purpose, new Deadline(time), summary);
    }

    @Override
    public StepContext named(String summary) {
        return new ExecutionContext(execution, purpose, deadline, summary);
    }

    @Override
    public StepContext repairing() {
        return new ExecutionContext(execution, Purpose.REPAIR, deadline, summary);
    }

    @Override
    public boolean cancelled() {
        return execution.rootScope.isCancelRequested();
    }

    @Override
    public void runSteps(Plan plan) {
        execution.runUnplanned(plan, this);
    }

    @Override
    public <T> T pauseFor(Supplier<T> work) {
        return execution.pauses.pauseFor(this, work);
    }

    @Override
    public <T> T untimed(Supplier<T> work) {
        return execution.pauses.untimed(this, work);
    }

    @Override
    public void failPausesWhen(Supplier<String> alarm) {
        execution.pauses.alarm = alarm;
    }

    @Override
    public void involve(ClusterRef other) {
        execution.admission.involve(other, this);
    }

    @Override
    public <T> T inQueuesWith(ClusterRef other, Supplier<T> work) {
        return new BothQueues(this, other).during(work);
    }

    @Override
    public Optional<String> takeOverQueue() {
        return execution.admission.ticket.takeOver(cluster());
    }

    @Override
    public void beforeTouchingPrimary(String component) {
        if (purpose == Purpose.PLAN) {
            execution.pauses.before(Impact.primaryOf(component), this);
        }
    }

    @Override
    public void checkData(String component) {
        execution.data.check(component, this);
    }

    @Override
    public void requireRight(String verb) {
        execution.progress.origin.authorize(List.of(Rights.on(cluster(), verb)));
    }

    @Override
    public void expect(Postcondition postcondition) {
        if (purpose == Purpose.PLAN && SAFE_BY_DEFAULT.applies()) {
            execution.postconditions.expect(postcondition);
        }
    }

    @Override
    public void expectServing(String component) {
        Component planned = execution.planned.getLast().component(component);
        expect(new Postcondition.Serves(component, planned.namesWhere(member -> !member.replicating())));
    }

    @Override
    public Map<String, Versions.Series> imageSeries() {
        return execution.imageSeries;
    }

    @Override
    public void warn(String warning) {
        execution.progress.warn(warning);
    }

    @Override
    public void warnNow(String warning) {
        warn(warning);
        execution.progress.publish();
    }

    @Override
    public void reportStall(Duration stall) {
        execution.progress.stalled(stall);
    }

    @Override
    public void reportRestored(Restored restored) {
        execution.progress.restored = restored;
    }

    @Override
    public void reportLeftover(String leftover) {
        execution.progress.leftovers.add(leftover);
    }

    @Override
    public void reportIrreversible(String change) {
        execution.irreversible.add(change);
    }

    @Override
    public void recordChange(Change change) {
        if (purpose == Purpose.PLAN) {
            execution.progress.changes.add(change);
        }
    }

    private boolean restoring() {
        return purpose == Purpose.REPAIR || purpose == Purpose.UNDO;
    }
}
