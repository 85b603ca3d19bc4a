package dev.dbops.identity;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies who is behind a run, and asks Kubernetes what they may do. Each method throws a Refusal if the answer is no. */
@ActivityInterface
public interface IdentityActivities {
    /**
     * Returns true if the attestation was made for the calling run, and false if there is none.
     *
     * @param changes whether the run may change something. If so, a worker with --require-operations refuses a run without an attestation.
     */
    @ActivityMethod(name = "VerifyRequester")
    boolean verifyRequester(@Nullable Attestation requester, boolean changes);

    /** Checks the signature on an approval or a cancellation. */
    @ActivityMethod(name = "VerifySignature")
    void verifySignature(Attestation attestation);

    @ActivityMethod(name = "Authorize")
    void authorize(User user, List<Permission> permissions);
}
