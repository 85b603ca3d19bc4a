package dev.dbops.operation;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.hold.Holds;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.temporal.api.common.v1.Payload;
import io.temporal.common.converter.DataConverterException;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who or what asked. It travels in the memo, not in the request, so that two people's requests can be the same one.
 *
 * @param requestedBy as they stated it; nothing verifies it
 * @param schedule the schedule that started the run
 * @param fleet the rollout that started the run
 * @param manifest the digest of the request, if a named manifest made it and it may therefore run only once
 */
public record Origin(
        @Nullable String requestedBy,
        @Nullable String schedule,
        @Nullable String fleet,
        @Nullable String manifest) {
    public static final Origin UNKNOWN = new Origin(null, null, null, null);

    private static final String KEY = "origin";

    /** For workflow code. Anyone can write a memo, so an unreadable one is ignored. */
    public static Origin ofThisRun() {
        Object written = Workflow.getMemo(KEY, Object.class);
        try {
            return written == null ? UNKNOWN : Payloads.json().convertValue(written, Origin.class);
        } catch (IllegalArgumentException unreadable) {
            return UNKNOWN;
        }
    }

    /** The same for a client. */
    public static Origin in(Map<String, Payload> memo) {
        try {
            return Payloads.fromMemo(memo, KEY, Origin.class).orElse(UNKNOWN);
        } catch (DataConverterException unreadable) {
            return UNKNOWN;
        }
    }

    public Map<String, Object> memo() {
        return Map.of(KEY, this);
    }

    /** For workflow code. Refuses a scheduled run that waited too long for a worker: Temporal starts it even when there is none. */
    public void requireOnTime(Holds holds) {
        Duration late = Duration.ofMillis(
                Workflow.currentTimeMillis() - Workflow.getInfo().getRunStartedTimestampMillis());
        if (schedule != null && fleet == null && late.compareTo(holds.maxDelay()) > 0) {
            throw new Refusal("this run of the schedule " + schedule + " was missed: a worker picked it up "
                    + Durations.format(late) + " late, and --max-delay is " + Durations.format(holds.maxDelay()));
        }
    }

    /** One sentence that says who asked, and why. */
    public String whoAndWhy(@Nullable String undoes, @Nullable String reason) {
        return "Requested by " + requireNonNullElse(requestedBy, "an unnamed client")
                + (schedule == null ? "" : " through the schedule " + schedule)
                + (fleet == null ? "" : " in the fleet run " + fleet)
                + (undoes == null ? "" : " to undo " + undoes)
                + (reason == null ? "; no reason given" : "; reason: " + reason);
    }
}
