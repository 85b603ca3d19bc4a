package dev.dbops.operation;

import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A plan, as far as it takes to tell whether another is the same one. It travels in memos, so that a request is the same whether or
 * not a person confirmed it: a dry run shows its own, and the command line hands that back as the one that was confirmed.
 */
public record PlanKeys(List<String> steps, List<String> notes) {
    /** In the memo of a dry run, and of a run that was refused because its plan was not the confirmed one. */
    public static final String SHOWN = "plan";

    public static final String CONFIRMED = "confirmed-plan";

    /** In workflow code. Anyone may write a memo, and one that cannot be read confirms no plan at all. */
    public static Optional<PlanKeys> confirmedForThisRun() {
        try {
            return Optional.ofNullable(Workflow.getMemo(CONFIRMED, Object.class))
                    .map(written -> Payloads.json().convertValue(written, PlanKeys.class));
        } catch (IllegalArgumentException unreadable) {
            return Optional.of(new PlanKeys(List.of(), List.of()));
        }
    }

    public static Optional<PlanKeys> shownIn(Map<String, Payload> memo) {
        return Optional.ofNullable(memo.get(SHOWN))
                .map(payload -> Payloads.converter().fromPayload(payload, PlanKeys.class, PlanKeys.class));
    }
}
