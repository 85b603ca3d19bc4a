package dev.dbops.attempt;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.NetworkErrors;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.temporal.client.ActivityCompletionException;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Classifies errors as transient or permanent, and describes them in text that is safe to store in Temporal's history. */
public final class Faults {
    private static final Set<Integer> PERMANENT_CODES = Set.of(400, 403, 404, 405, 413, 415, 422);

    private Faults() {}

    /** Thrown to end the current attempt of an activity. Temporal may then retry the activity. */
    static final class AttemptOver extends RuntimeException {
        AttemptOver(String message) {
            super(message);
        }
    }

    public static RuntimeException stopping(InterruptedException interrupted) {
        Thread.currentThread().interrupt();
        AttemptOver over = new AttemptOver("the worker is stopping");
        over.initCause(interrupted);
        return over;
    }

    /** Whether the error is temporary, so that the failed call is worth repeating within the same activity attempt. */
    public static boolean isTransient(RuntimeException fault) {
        return !permanent(fault) && !endsAttempt(fault);
    }

    /** Rethrows errors that a health check must not swallow, such as a cancellation or a 403. A missing pod or broken connection is not rethrown. */
    public static void rethrowIfFatal(RuntimeException fault) {
        if (endsAttempt(fault) || hasCode(fault, 403) || fault instanceof Refusal) {
            throw fault;
        }
    }

    public static boolean hasCode(Throwable fault, int code) {
        return fault instanceof KubernetesClientException kubernetes && kubernetes.getCode() == code;
    }

    /** Rethrows the Kubernetes error unless it has one of these HTTP status codes. */
    public static void rethrowUnless(KubernetesClientException fault, Integer... codes) {
        if (!List.of(codes).contains(fault.getCode())) {
            throw fault;
        }
    }

    /** Whether a create failed because the object exists. HTTP 409 alone does not prove that, since a ResourceQuota conflict also returns 409. */
    public static boolean alreadyExists(KubernetesClientException fault) {
        return fault.getStatus() != null
                && "AlreadyExists".equals(fault.getStatus().getReason());
    }

    public static String describe(Throwable fault) {
        if (fault instanceof KubernetesClientException kubernetes) {
            if (kubernetes.getStatus() != null && kubernetes.getStatus().getMessage() != null) {
                return "Kubernetes says: " + kubernetes.getStatus().getMessage();
            }
            return "the Kubernetes API did not answer (" + NetworkErrors.explain(fault) + ")";
        }
        return fault instanceof TemporalFailure
                ? Failures.message(fault)
                : requireNonNullElse(fault.getMessage(), fault.toString());
    }

    /** Converts an exception to the failure that Temporal stores. The exception's cause is dropped, since it may quote a request body with secrets. */
    static RuntimeException translate(RuntimeException fault) {
        Optional<Throwable> completion = Failures.causes(fault)
                .filter(ActivityCompletionException.class::isInstance)
                .findFirst();
        if (completion.isPresent()) {
            return (ActivityCompletionException) completion.get();
        } else if (fault instanceof ApplicationFailure) {
            return fault;
        }
        ApplicationFailure failure = permanent(fault)
                ? ApplicationFailure.newNonRetryableFailure(describe(fault), typeOf(fault))
                : ApplicationFailure.newFailure(describe(fault), "Passing");
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }

    private static String typeOf(RuntimeException permanent) {
        if (permanent instanceof LostPlace) {
            return LostPlace.TYPE;
        }
        return permanent instanceof Refusal ? Refusal.TYPE : PermanentFailure.TYPE;
    }

    public static boolean permanent(RuntimeException fault) {
        return fault instanceof Refusal
                || fault instanceof LostPlace
                || fault instanceof PermanentFailure
                || (fault instanceof KubernetesClientException kubernetes
                        && PERMANENT_CODES.contains(kubernetes.getCode()));
    }

    private static boolean endsAttempt(RuntimeException fault) {
        return Failures.causes(fault)
                .anyMatch(cause -> cause instanceof ActivityCompletionException || cause instanceof AttemptOver);
    }
}
