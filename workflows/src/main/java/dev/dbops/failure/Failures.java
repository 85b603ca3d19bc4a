package dev.dbops.failure;

import io.temporal.api.enums.v1.RetryState;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TimeoutFailure;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what Temporal has wrapped. */
public final class Failures {
    /** In a failure's message, stands between the cause and what the user should do. The database's state is put in before it. */
    public static final String NEXT = ". Next: ";

    private Failures() {}

    /** A message up to its advice. */
    public static String cause(String message) {
        int next = message.indexOf(NEXT);
        return next < 0 ? message : message.substring(0, next);
    }

    /** What a message says that the user should do, if it says so apart from the cause. */
    public static Optional<String> advice(String message) {
        int next = message.indexOf(NEXT);
        return next < 0 ? Optional.empty() : Optional.of(message.substring(next + NEXT.length()));
    }

    public static boolean isRefusal(Throwable failure) {
        return causes(failure)
                .anyMatch(cause -> cause instanceof Refusal
                        || (cause instanceof ApplicationFailure application
                                && Refusal.TYPE.equals(application.getType())));
    }

    /** Includes an activity that was not tried again, after a fault or the death of its worker, because it was cancelled. */
    public static boolean isCancellation(Throwable failure) {
        return causes(failure)
                .anyMatch(cause -> cause instanceof CanceledFailure
                        || (cause instanceof ActivityFailure activity
                                && activity.getRetryState() == RetryState.RETRY_STATE_CANCEL_REQUESTED));
    }

    /** The words meant for the user, without Temporal's wrapping. */
    public static String message(Throwable failure) {
        if (isCancellation(failure)) {
            return "cancelled";
        }
        String prefix = "";
        for (Throwable cause : causes(failure).toList()) {
            if (cause instanceof ApplicationFailure application) {
                return prefix + application.getOriginalMessage();
            } else if (cause instanceof Refusal || cause instanceof PermanentFailure) {
                return String.valueOf(cause.getMessage());
            } else if (cause instanceof TimeoutFailure) {
                prefix = "ran out of time: ";
            }
        }
        return prefix.isEmpty() ? failure.toString() : prefix + "no worker finished the step; check the worker's log";
    }

    public static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(20);
    }
}
