package dev.dbops.hold;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.dbops.failure.Refusal;
import dev.dbops.time.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The approval, start time or maintenance window that an operation is currently waiting for.
 *
 * @param awaited what the operation is waiting for, such as "approval to start"
 * @param until the start time, the time that the maintenance window opens, or the deadline for the approval
 * @param notBy the requester, if the approval must come from someone else
 */
public record Hold(
        Kind kind,
        String awaited,
        Instant since,
        Instant until,
        @Nullable String notBy) {
    public Hold(Kind kind, String awaited, Instant since, Instant until) {
        this(kind, awaited, since, until, null);
    }

    /** Refuses an approval by the operation's own requester, where a second person is needed. */
    public void requireSecondPerson(String approver) {
        if (approver.equals(notBy)) {
            throw new Refusal(approver + " requested this operation, so someone else must approve it");
        }
    }

    /** Whether the operation is waiting for an approval, for its start time (--at) or for a maintenance window. */
    public enum Kind {
        @JsonProperty("approval")
        APPROVAL,
        @JsonProperty("time")
        TIME,
        @JsonProperty("window")
        WINDOW
    }

    /** Returns a message that says what the operation is waiting for, and which dbops commands approve or cancel it. */
    public String explain(String id) {
        String cancel = "'dbops cancel " + id + "' cancels it";
        return "waiting for " + awaited
                + switch (kind) {
                    case APPROVAL ->
                        ", until " + Times.format(until) + "; 'dbops approve " + id + "' approves it, " + cancel;
                    case WINDOW -> ", which opens at " + Times.format(until) + "; " + cancel;
                    case TIME -> ", " + Times.format(until) + "; " + cancel;
                };
    }
}
