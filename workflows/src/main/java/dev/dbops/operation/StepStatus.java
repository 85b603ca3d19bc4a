package dev.dbops.operation;

import static com.google.common.base.CaseFormat.UPPER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The status of one step of an operation.
 *
 * @param stallSeconds how long the step paused PgBouncer's clients, or null if it did not pause them
 */
public record StepStatus(
        String name,
        State status,
        String message,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable Double stallSeconds) {

    /** Returns this step's status after its operation has ended: Pending becomes NotRun, and Processing becomes Failed. */
    public StepStatus abandoned() {
        return switch (status) {
            case PENDING -> new StepStatus(name, State.NOT_RUN, "", null, null, null);
            case PROCESSING ->
                new StepStatus(
                        name, State.FAILED, "interrupted; the step may have taken effect", startedAt, null, null);
            default -> this;
        };
    }

    /** A step's state. Skipped means that the step was not needed, and NotRun that the operation ended first. A dry run's steps stay Pending. */
    public enum State {
        PENDING,
        PROCESSING,
        SUCCEED,
        SKIPPED,
        FAILED,
        NOT_RUN;

        public boolean done() {
            return this == SUCCEED || this == SKIPPED;
        }

        @JsonValue
        @Override
        public String toString() {
            return UPPER_UNDERSCORE.to(UPPER_CAMEL, name());
        }
    }
}
