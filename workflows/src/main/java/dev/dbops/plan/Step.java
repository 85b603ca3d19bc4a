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
     * Puts back what the step changed, or says what it cannot. After a failure or a cancellation it is called, last
     * step first, for every step that was started, and so must allow for a change that never happened.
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

    /** A step that only looks, or finishes what an earlier one began. */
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
     * A step that the plan found no need for.
     *
     * @param conditions what held already, and must still hold at the end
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
