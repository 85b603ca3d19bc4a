package dev.dbops.operation;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.undo.Change;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes an operation's steps under its deadline, and is all that a step sees of the lifecycle. */
public final class Run {
    /** Lets a wait that has reached its own limit explain itself before Temporal times it out. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private static final Duration LEAST_TIME_TO_UNDO = Duration.ofMinutes(15);

    private final OperationRequest request;
    private final Progress progress;
    private final CancellationScope whole = CancellationScope.current();
    private final Deque<Step> started = new ArrayDeque<>();
    private final List<String> lasting = new ArrayList<>();
    private @Nullable Gate gate;
    private long deadline;
    private String summary;
    private String prefix = "repair: ";

    Run(OperationRequest request, Progress progress) {
        this.request = request;
        this.progress = progress;
        this.summary = "check the request";
    }

    /** A stub whose calls carry the present step's name and end with the operation's time. */
    public <A> A activities(Class<A> type) {
        return Stubs.of(type, summary, remaining().plus(GRACE));
    }

    public ClusterRef cluster() {
        return request.target().ref();
    }

    public Cluster observe() {
        Function<ClusterActivities, Cluster> observe = clusters -> clusters.observe(cluster());
        return Stubs.shortcut(
                ClusterActivities.class, observe, () -> observe.apply(activities(ClusterActivities.class)));
    }

    /** For a wait on one member. */
    public Scope scope(String component) {
        return scope(component, request.options().memberTimeout());
    }

    public Scope scope(String component, Duration atMost) {
        return new Scope(cluster(), component, Durations.shorter(atMost, remaining()));
    }

    /** For a wait that may take all the time that is left, such as a new member's first copy. */
    public Scope patientScope(String component) {
        return scope(component, remaining());
    }

    public boolean cancelled() {
        return whole.isCancelRequested();
    }

    /** Runs work that a cancellation must not cut short. */
    public void uninterrupted(Runnable work) {
        Workflow.newDetachedCancellationScope(work).run();
    }

    public boolean outOfTime() {
        return remaining().isZero();
    }

    /** Runs work that the timeout must not cut short either. It gains the operation no time for further steps. */
    public void inOvertime(Duration time, Runnable work) {
        long passed = deadline;
        allow(time, summary);
        try {
            work.run();
        } finally {
            deadline = passed;
        }
    }

    /** Takes steps that the plan did not list, as undoing does. They are not themselves undone. */
    public void perform(Plan plan) {
        int first = progress.append(plan.steps(), prefix);
        for (int offset = 0; offset < plan.steps().size(); offset++) {
            take(plan.steps().get(offset), first + offset);
        }
    }

    public void warn(String warning) {
        progress.warn(warning);
    }

    /** Tells the user of something that was changed and not put back. */
    public void leaveBehind(String leftover) {
        progress.leaveBehind(leftover);
    }

    /** The same for a change that is never reversed: it is listed only if the operation does not succeed. */
    public void changedForGood(String change) {
        lasting.add(change);
    }

    /** Notes what a step of the plan changed, for {@code dbops undo}. Repairs and rollbacks are no part of that. */
    public void changed(Change change) {
        if (gate != null) {
            progress.changed(change);
        }
    }

    /** For a step that finds the primary where the plan did not expect it: waits for any approval that this needs. */
    public void beforeTouchingPrimary(String component) {
        if (gate != null) {
            gate.before(Reach.primaryOf(component));
        }
    }

    void offTheClock(Runnable wait) {
        Duration left = remaining();
        wait.run();
        allow(left, summary);
    }

    void allow(Duration time, String summary) {
        this.deadline = Workflow.currentTimeMillis() + time.toMillis();
        this.summary = summary;
    }

    void carryOut(Plan plan, int firstIndex, Gate gate) {
        this.gate = gate;
        for (int offset = 0; offset < plan.steps().size(); offset++) {
            Step step = plan.steps().get(offset);
            CancellationScope.throwCanceled();
            if (outOfTime()) {
                throw new PermanentFailure(
                        "the timeout of " + Durations.format(request.options().timeout()) + " ran out before '"
                                + step.name() + "'; give a longer --timeout");
            }
            gate.before(step);
            started.push(step);
            take(step, firstIndex + offset);
        }
    }

    /** Has time of its own, since the operation's may be what ran out. */
    void undo() {
        gate = null;
        prefix = "undo: ";
        allow(Durations.longer(request.options().timeout(), LEAST_TIME_TO_UNDO), "undo");
        while (!started.isEmpty()) {
            Step step = started.pop();
            summary = prefix + step.name();
            try {
                step.undo(this);
            } catch (RuntimeException failure) {
                leaveBehind("could not undo '" + step.name() + "': " + Failures.message(failure));
            }
        }
        lasting.forEach(this::leaveBehind);
    }

    private void take(Step step, int index) {
        summary = progress.start(index);
        try {
            Step.Outcome outcome = step.run(this);
            progress.finish(index, outcome.state(), outcome.message());
        } catch (RuntimeException failure) {
            progress.finish(index, StepStatus.State.FAILED, Failures.message(failure));
            throw failure;
        }
    }

    private Duration remaining() {
        return Duration.ofMillis(Math.max(0, deadline - Workflow.currentTimeMillis()));
    }
}
