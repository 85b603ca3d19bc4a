package dev.dbops.identity;

import dev.dbops.failure.Refusal;
import dev.dbops.temporal.Stubs;
import dev.dbops.temporal.VersionMarker;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls the {@link IdentityActivities} from workflow code. */
public final class Identities {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private Identities() {}

    /** Returns whether the requester is verified. Refuses the run if the attestation is invalid, or if the worker requires one. */
    public static boolean verifyRequester(@Nullable Attestation requester, boolean changes) {
        return VersionMarker.VERIFIES_IDENTITY.applies()
                && call("verify the requester", identities -> identities.verifyRequester(requester, changes));
    }

    public static void authorize(User user, List<Permission> permissions) {
        call("check the user's permissions", identities -> {
            identities.authorize(user, permissions);
            return true;
        });
    }

    /** Refuses an attestation that was made for another subject, or that no worker signed. */
    public static void verify(Attestation attestation, String subject) {
        if (!subject.equals(attestation.subject())) {
            throw new Refusal("its signature is for something else");
        }
        call("verify a signature", identities -> {
            identities.verifySignature(attestation);
            return true;
        });
    }

    private static boolean call(String summary, Function<IdentityActivities, Boolean> call) {
        return Stubs.localFirst(
                IdentityActivities.class, call, () -> call.apply(Stubs.of(IdentityActivities.class, summary, LIMIT)));
    }
}
