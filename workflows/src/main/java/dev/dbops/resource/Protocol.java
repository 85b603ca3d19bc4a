package dev.dbops.resource;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Permission;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Base64;

/**
 * How the command line reaches Temporal through Kubernetes. It creates a Login, which the admission webhook stamps with the authenticated
 * user. It then posts Temporal's own gRPC messages to the worker's gateway through the API server's service proxy, with the Login's token.
 */
public final class Protocol {
    public static final String VERSION = "v1alpha1";
    public static final String API_VERSION = Permission.GROUP + "/" + VERSION;
    /** The label on a Login that selects the installation. */
    public static final String TASK_QUEUE_LABEL = "dbops.dev/task-queue";
    /** The API server's proxy removes the Authorization header, so the token has its own. */
    public static final String TOKEN_HEADER = "Dbops-Token";
    /** Marks a response whose body is a {@link CallError}. The HTTP status cannot, because the API server's own errors use it. */
    public static final String ERROR_HEADER = "Dbops-Error";

    public static final String CALLS = "/calls/";

    private static final Metadata.Key<byte[]> DETAILS =
            Metadata.Key.of("grpc-status-details-bin", Metadata.BINARY_BYTE_MARSHALLER);

    private Protocol() {}

    /** Returns the name of the Login for a token. Only the hash is stored, so reading a Login gives nobody its user's rights. */
    public static String loginName(String token) {
        return Hashing.sha256().hashString(token, UTF_8).toString();
    }

    /**
     * A failed call.
     *
     * @param refused whether the gateway refused the call, as opposed to Temporal failing it
     * @param details Temporal's error details in Base64, by which its SDK tells one error from another
     */
    public record CallError(Status.Code code, String message, boolean refused, String details) {
        public static CallError of(RuntimeException failure) {
            Metadata trailers = Status.trailersFromThrowable(failure);
            byte[] details = trailers == null ? null : trailers.get(DETAILS);
            if (Failures.isRefusal(failure)) {
                return new CallError(Status.Code.PERMISSION_DENIED, Failures.message(failure), true, "");
            }
            Status status = Status.fromThrowable(failure);
            return new CallError(
                    status.getCode(),
                    requireNonNullElse(status.getDescription(), "the worker failed; see its log"),
                    false,
                    details == null ? "" : Base64.getEncoder().encodeToString(details));
        }

        public StatusRuntimeException exception() {
            Metadata trailers = new Metadata();
            if (!details.isEmpty()) {
                trailers.put(DETAILS, Base64.getDecoder().decode(details));
            }
            return code.toStatus()
                    .withDescription(message)
                    .withCause(refused ? new Refusal(message) : null)
                    .asRuntimeException(trailers);
        }
    }
}
