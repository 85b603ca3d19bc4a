package dev.dbops.identity;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/**
 * A worker's signed statement that Kubernetes authenticated a user for one purpose. Any Temporal client can write a memo or send a signal, so
 * a name counts as verified only with this signature.
 *
 * @param subject what the user asked for, such as "cancel restart-pg-1a2b3c4d"
 */
public record Attestation(User user, String subject, Instant at, String signature) {
    /** The subject of a run that the worker starts by itself, as a workload's annotation asks. It has no Kubernetes user whom RBAC could limit. */
    public static final String BY_ANNOTATION = "annotation";

    public Attestation {
        requireNonNull(user);
        requireNonNull(subject);
        requireNonNull(at);
        requireNonNull(signature);
    }

    /** Returns the subject of an approval, which is valid only for the wait that began at this time. */
    public static String approvalOf(String id, Instant waitingSince) {
        return "approve " + id + " " + waitingSince;
    }

    public static String approvalOfFleet(String id) {
        return "approve-fleet " + id;
    }

    public static String cancellationOf(String id) {
        return "cancel " + id;
    }
}
