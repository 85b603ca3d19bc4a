package dev.dbops.failure;

import io.temporal.api.enums.v1.RetryState;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TimeoutFailure;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the cause and the message in an exception that Temporal has wrapped. */
public final class Failures {
    /** Separates the cause from the advice in a failure message, as in "timed out. Next: give a longer --timeout". */
    public static final String NEXT = ". Next: ";

    private Failures() {}

    /** Returns the part of a failure message before ". Next: ", or the whole message if it gives no advice. */
    public static String cause(String message) {
        int next = message.indexOf(NEXT);
        return next < 0 ? message : message.substring(0, next);
    }

    /** Returns the advice that follows ". Next: " in a failure message, or empty if none. */
    public static Optional<String> advice(String message) {
        int next = message.indexOf(NEXT);
        return next < 0 ? Optional.empty() : Optional.of(message.substring(next + NEXT.length()));
    }

    public static boolean isRefusal(Throwable failure) {
        return causes(failure).anyMatch(Refusal.class::isInstance) || hasType(failure, Refusal.TYPE);
    }

    static boolean hasType(Throwable failure, String type) {
        return causes(failure)
                .anyMatch(cause -> cause instanceof ApplicationFailure wrapped && type.equals(wrapped.getType()));
    }

    /** Returns whether a cancellation caused the failure. That includes a failed activity that Temporal did not retry because of one. */
    public static boolean isCancellation(Throwable failure) {
        return causes(failure)
                .anyMatch(cause -> cause instanceof CanceledFailure
                        || (cause instanceof ActivityFailure activity
                                && activity.getRetryState() == RetryState.RETRY_STATE_CANCEL_REQUESTED));
    }

    /** Returns the failure's message for the user, without the text that Temporal's wrapper exceptions add. */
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
