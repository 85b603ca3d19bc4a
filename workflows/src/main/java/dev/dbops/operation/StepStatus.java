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

    /** This step as it is reported once its operation has ended, and can neither start nor finish it. */
    public StepStatus abandoned() {
        return switch (status) {
            case PENDING -> new StepStatus(name, State.NOT_RUN, "", null, null, null);
            case PROCESSING ->
                new StepStatus(name, State.FAILED, "interrupted; it may have taken effect", startedAt, null, null);
            default -> this;
        };
    }

    /** Skipped means that the step was not needed; NotRun, that the operation ended first. A dry run's steps stay Pending. */
    public enum State {
        PENDING("Pending"),
        PROCESSING("Processing"),
        SUCCEED("Succeed"),
        SKIPPED("Skipped"),
        FAILED("Failed"),
        NOT_RUN("NotRun");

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
