package dev.dbops.starter.client;

import dev.dbops.failure.Failures;
import dev.dbops.failure.NetworkErrors;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Temporal or a worker could not be reached. */
public final class Unreachable extends RuntimeException {
    private static final Set<Status.Code> UNREACHABLE = Set.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED);

    public Unreachable(String message) {
        super(message);
    }

    /** Throws once Temporal has been unreachable for two minutes. Shorter outages are tolerated, so that 'dbops watch' survives a restart. */
    static void throwIfOutageIsLong(long lastContactNanos, String id) {
        if (System.nanoTime() - lastContactNanos > Duration.ofMinutes(2).toNanos()) {
            throw new Unreachable("lost the connection to Temporal; " + id
                    + " continues when Temporal is back, and 'dbops watch " + id + "' follows it");
        }
    }

    /** Returns a message for the user if the failure came from Temporal or from a missing worker, and empty otherwise. */
    public static Optional<String> explain(Throwable failure) {
        Optional<Throwable> own =
                Failures.causes(failure).filter(Unreachable.class::isInstance).findFirst();
        if (own.isPresent() || Failures.isRefusal(failure)) {
            return own.map(Throwable::getMessage);
        }
        return status(failure)
                .map(status -> UNREACHABLE.contains(status.getCode())
                        ? "cannot reach Temporal (" + NetworkErrors.explain(failure)
                                + "); set TEMPORAL_ADDRESS, or start a local Temporal with 'dbops dev'"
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
