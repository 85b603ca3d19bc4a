package dev.dbops.starter.client;

import dev.dbops.failure.Failures;
import dev.dbops.failure.NetworkErrors;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Optional;
import java.util.Set;

/** Temporal or a worker could not be reached. */
public final class Unreachable extends RuntimeException {
    private static final Set<Status.Code> AWAY = Set.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED);

    public Unreachable(String message) {
        super(message);
    }

    /** What to tell the user, if that is what the failure comes down to. */
    public static Optional<String> explain(Throwable failure) {
        if (failure instanceof Unreachable) {
            return Optional.ofNullable(failure.getMessage());
        }
        return status(failure)
                .map(status -> AWAY.contains(status.getCode())
                        ? "cannot reach Temporal (" + NetworkErrors.explain(failure)
                                + "); set TEMPORAL_ADDRESS, or start one with 'dbops dev'"
                        : "Temporal answered " + status.getCode() + ": " + status.getDescription());
    }

    public static boolean hasCode(Throwable failure, Status.Code code) {
        return status(failure).filter(status -> status.getCode() == code).isPresent();
    }

    public static Optional<Status> status(Throwable failure) {
        return Failures.causes(failure)
                .filter(StatusRuntimeException.class::isInstance)
                .map(cause -> ((StatusRuntimeException) cause).getStatus())
                .findFirst();
    }
}
