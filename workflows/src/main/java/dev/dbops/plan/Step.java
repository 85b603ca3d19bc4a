package dev.dbops.plan;

import dev.dbops.cluster.Cluster;
import dev.dbops.operation.StepStatus;
import java.util.List;

/** One step of an operation's plan. Implementations are records, so that plans can be compared, and run as Temporal workflow code. */
public interface Step {
    Label label();

    Impact impact(Cluster cluster);

    Outcome run(StepContext context);

    /**
     * Rolls the step back, or reports what cannot be rolled back. After a failure or a cancellation, this method is called on every step that
     * started, in reverse order, so it must cope with a change that never took effect.
     */
    default void undo(StepContext context) {}

    /** Returns the step's name as the user sees it, such as "restart pg-1". */
    default String name() {
        return label().text();
    }

    /** Returns the step's name as the user sees it, for steps whose wording depends on the cluster. */
    default String nameIn(Cluster cluster) {
        return name();
    }

    /** A step that only checks. If it rejects the operation before any change is made, the result is Refused instead of Failed. */
    interface Check extends Passive {}

    /** A step that disrupts no member: it only reads, or finishes what an earlier step began. */
    interface Passive extends Step {
        @Override
        default Impact impact(Cluster cluster) {
            return Impact.NONE;
        }
    }

    /** The result of a step that succeeded or was skipped. */
    record Outcome(StepStatus.State state, String message) {
        public static Outcome done(String message) {
            return new Outcome(StepStatus.State.SUCCEED, message);
        }

        public static Outcome skipped(String reason) {
            return new Outcome(StepStatus.State.SKIPPED, reason);
        }
    }

    /**
     * A step that is listed as Skipped, because the planner found nothing to change.
     *
     * @param conditions postconditions that already hold, and that are checked again when the operation ends
     */
    record Skip(Label label, String reason, List<Postcondition> conditions) implements Step.Passive {
        public Skip(Label label, String reason, Postcondition... conditions) {
            this(label, reason, List.of(conditions));
        }

        @Override
        public Outcome run(StepContext context) {
            conditions.forEach(context::expect);
            return Outcome.skipped(reason);
        }
    }
}
