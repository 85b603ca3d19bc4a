package dev.dbops.operation;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far one step has come.
 *
 * @param stallSeconds for how long it held a pooler's clients, if it did
 */
public record StepStatus(
        String name,
        State status,
        String message,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable Double stallSeconds) {

    /** A step that the operation never reached stays Pending. */
    public enum State {
        PENDING("Pending"),
        PROCESSING("Processing"),
        SUCCEED("Succeed"),
        SKIPPED("Skipped"),
        FAILED("Failed");

        private final String label;

        State(String label) {
            this.label = label;
        }

        public boolean done() {
            return this == SUCCEED || this == SKIPPED;
        }

        @JsonValue
        @Override
        public String toString() {
            return label;
        }
    }
}
