package dev.dbops.identity;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Ascii;
import dev.dbops.failure.Refusal;
import dev.dbops.temporal.Payloads;
import dev.dbops.temporal.VersionMarker;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who cancelled a run. It travels as JSON in the reason of Temporal's cancellation request. */
public record Canceller(String by, @Nullable Attestation attestation) {
    private static final int LONGEST_NAME = 200;

    public String reason() {
        return Payloads.json().valueToTree(this).toString();
    }

    /** Returns who cancelled the current workflow, or empty if nobody did or the reason names nobody. An invalid attestation is dropped. */
    public static Optional<Canceller> ofThisRun(CancellationScope root) {
        Canceller named = root.isCancelRequested() ? parse(root.getCancellationReason()) : null;
        if (named == null || !VersionMarker.VERIFIES_IDENTITY.applies()) {
            return Optional.empty();
        }
        Attestation attestation = named.attestation();
        if (attestation != null && isValid(attestation)) {
            return Optional.of(new Canceller(attestation.user().name(), attestation));
        }
        return Optional.of(
                new Canceller(Ascii.truncate(named.by().replaceAll("\\p{Cc}+", " "), LONGEST_NAME, ""), null));
    }

    private static boolean isValid(Attestation attestation) {
        String subject = Attestation.cancellationOf(Workflow.getInfo().getWorkflowId());
        try {
            Workflow.newDetachedCancellationScope(() -> Identities.verify(attestation, subject))
                    .run();
            return true;
        } catch (Refusal | ActivityFailure invalid) {
            return false;
        }
    }

    private static @Nullable Canceller parse(@Nullable String reason) {
        try {
            Canceller named = reason == null ? null : Payloads.json().readValue(reason, Canceller.class);
            return named == null || named.by() == null ? null : named;
        } catch (JsonProcessingException plainText) {
            return null;
        }
    }

    /** Returns "; cancelled by NAME" for the final message of a fleet run or a drain, or nothing if no canceller is known. */
    public static String suffix(CancellationScope root) {
        return ofThisRun(root)
                .map(who -> "; cancelled by " + User.shown(who.by, who.attestation != null))
                .orElse("");
    }
}
