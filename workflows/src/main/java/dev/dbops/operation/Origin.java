package dev.dbops.operation;

import dev.dbops.failure.Refusal;
import dev.dbops.hold.Holds;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.Identities;
import dev.dbops.identity.Permission;
import dev.dbops.identity.User;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.temporal.api.common.v1.Payload;
import io.temporal.common.converter.DataConverterException;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who or what requested an operation. This is sent in the Temporal memo instead of in the request, so that identical requests from two people
 * are still recognised as duplicates.
 *
 * @param requestedBy the user's name, which is only a claim unless there is an attestation
 * @param schedule the Temporal schedule that started the operation, if any
 * @param fleet the id of the parent workflow, if the operation is part of a 'dbops fleet' or 'dbops drain'
 * @param manifest a hash of the request, if 'dbops apply' read it from a file with a metadata.name; such a request runs only once
 * @param attestation the worker's statement that Kubernetes authenticated the requester; only {@link #verify} makes it trustworthy
 */
public record Origin(
        @Nullable String requestedBy,
        @Nullable String schedule,
        @Nullable String fleet,
        @Nullable String manifest,
        @Nullable Attestation attestation) {
    public static final Origin UNKNOWN = new Origin(null, null, null, null);

    private static final String KEY = "origin";

    public Origin {
        requestedBy = attestation == null ? requestedBy : attestation.user().name();
    }

    public Origin(
            @Nullable String requestedBy,
            @Nullable String schedule,
            @Nullable String fleet,
            @Nullable String manifest) {
        this(requestedBy, schedule, fleet, manifest, null);
    }

    public Origin withAttestation(@Nullable Attestation other) {
        return new Origin(requestedBy, schedule, fleet, manifest, other);
    }

    /** Returns this origin, with its attestation only if a worker has verified it. Refuses a forged one. Only workflow code may call this. */
    public Origin verify(boolean changes) {
        return Identities.verifyRequester(attestation, changes) ? this : withAttestation(null);
    }

    /** Refuses the run unless its requester has these RBAC permissions. An unverified requester acts with the worker's own. */
    public void authorize(List<Permission> permissions) {
        if (attestation != null && !attestation.subject().equals(Attestation.BY_ANNOTATION)) {
            Identities.authorize(attestation.user(), permissions);
        }
    }

    /** Returns who requested the current workflow, from its Temporal memo. Any client can write a memo, so a malformed one is ignored. */
    public static Origin ofThisRun() {
        Object written = Workflow.getMemo(KEY, Object.class);
        try {
            return written == null ? UNKNOWN : Payloads.json().convertValue(written, Origin.class);
        } catch (IllegalArgumentException unreadable) {
            return UNKNOWN;
        }
    }

    /** Returns who requested a workflow, given the workflow's Temporal memo, or UNKNOWN if the memo does not say. */
    public static Origin in(Map<String, Payload> memo) {
        try {
            return Payloads.fromMemo(memo, KEY, Origin.class).orElse(UNKNOWN);
        } catch (DataConverterException unreadable) {
            return UNKNOWN;
        }
    }

    public Map<String, Object> memo() {
        return Map.of(KEY, this);
    }

    /** Refuses a scheduled operation that a worker picked up later than --max-delay. Temporal fires schedules even when no worker is up. */
    public void requireOnTime(Holds holds) {
        Duration late = Duration.ofMillis(
                Workflow.currentTimeMillis() - Workflow.getInfo().getRunStartedTimestampMillis());
        if (schedule != null && fleet == null && late.compareTo(holds.maxDelay()) > 0) {
            throw new Refusal("this run of the schedule " + schedule + " was missed: a worker picked it up "
                    + Durations.format(late) + " late, and --max-delay is " + Durations.format(holds.maxDelay()));
        }
    }

    /** Returns a sentence that says who requested the operation and why, such as "Requested by ana; reason: patching". */
    public String whoAndWhy(boolean verified, @Nullable String undoes, @Nullable String reason) {
        return "Requested by " + (requestedBy == null ? "an unnamed client" : User.shown(requestedBy, verified))
                + (schedule == null ? "" : " through the schedule " + schedule)
                + (fleet == null ? "" : " in the fleet run " + fleet)
                + (undoes == null ? "" : " to undo " + undoes)
                + (reason == null ? "; no reason given" : "; reason: " + reason);
    }
}
