package dev.dbops.plan;

import dev.dbops.cluster.Cluster;
import dev.dbops.operation.StepStatus;
import java.util.List;

/** One line of a plan. Implementations are records, so plans can be compared; their methods are workflow code. */
public interface Step {
    Label label();

    Impact impact(Cluster cluster);

    Outcome run(StepContext context);

    /**
     * Rolls the step back, or reports what it cannot roll back. After a failure or a cancellation it is called for every step that
     * started, last step first, so it must cope with a change that never happened.
     */
    default void undo(StepContext context) {}

    /** Such as "restart pg-1". */
    default String name() {
        return label().text();
    }

    /** Its name in a plan for this cluster. */
    default String nameIn(Cluster cluster) {
        return name();
    }

    /** A step that may still refuse the operation, since it leaves the cluster as it was. */
    interface Check extends Passive {}

    /** A step that only reads, or finishes what an earlier step began. */
    interface Passive extends Step {
        @Override
        default Impact impact(Cluster cluster) {
            return Impact.NONE;
        }
    }

    /** How a step that did not fail ended. */
    record Outcome(StepStatus.State state, String message) {
        public static Outcome done(String message) {
            return new Outcome(StepStatus.State.SUCCEED, message);
        }

        public static Outcome skipped(String reason) {
            return new Outcome(StepStatus.State.SKIPPED, reason);
        }
    }

    /**
     * A step that the planner found unnecessary.
     *
     * @param conditions already true, and checked again at the end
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
