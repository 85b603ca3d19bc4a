package dev.dbops.operation;

import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Identifies a plan by its steps and notes, so that dbops runs only the plan that the user confirmed. A dry run publishes the keys in its
 * Temporal memo, and the CLI sends them back in the memo of the real operation. They stay out of the request, so that a confirmed and an
 * unconfirmed request still count as duplicates.
 */
public record PlanKeys(List<String> steps, List<String> notes) {
    /** The Temporal memo key under which a dry run, or an operation refused because its plan changed, publishes its plan. */
    public static final String SHOWN = "plan";

    public static final String CONFIRMED = "confirmed-plan";

    /** Returns the plan that the user confirmed for the current workflow, or empty if none. A malformed memo entry matches no plan. */
    public static Optional<PlanKeys> confirmedForThisRun() {
        try {
            return Optional.ofNullable(Workflow.getMemo(CONFIRMED, Object.class))
                    .map(written -> Payloads.json().convertValue(written, PlanKeys.class));
        } catch (IllegalArgumentException unreadable) {
            return Optional.of(new PlanKeys(List.of(), List.of()));
        }
    }

    public static Optional<PlanKeys> shownIn(Map<String, Payload> memo) {
        return Payloads.fromMemo(memo, SHOWN, PlanKeys.class);
    }
}
