package dev.dbops.hold;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.dbops.time.Times;
import java.time.Instant;

/**
 * What an operation is waiting for now.
 *
 * @param awaited completes "waiting for ..."
 * @param until when the time comes or the window opens; for an approval, its deadline
 */
public record Hold(Kind kind, String awaited, Instant since, Instant until) {
    /** The things that can be awaited. */
    public enum Kind {
        @JsonProperty("approval")
        APPROVAL,
        @JsonProperty("time")
        TIME,
        @JsonProperty("window")
        WINDOW
    }

    /** Describes the wait, with the commands that end it. */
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
