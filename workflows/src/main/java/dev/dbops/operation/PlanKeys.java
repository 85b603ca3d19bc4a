package dev.dbops.operation;

import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Identifies a plan by one stable string (key) per step and note, so that dbops runs only the plan that the user confirmed. A dry run
 * publishes the keys in its Temporal memo, and the CLI copies them to the real operation's memo. They are not part of the request, so that
 * resubmitting it without confirmation is still recognised as a duplicate.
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
