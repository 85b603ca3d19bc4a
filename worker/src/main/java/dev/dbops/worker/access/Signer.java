package dev.dbops.worker.access;

import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.User;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Signs and verifies {@link Attestation}s with a key that all the workers of one installation share. */
public final class Signer {
    private static final String FIELD = "key";
    private static final int KEY_BYTES = 32;

    private final HashFunction hmac;

    public Signer(byte[] key) {
        hmac = Hashing.hmacSha256(key);
    }

    /** Reads the key from a Secret, and generates it there if the Secret is empty. Of two workers that race, one gets a conflict and must retry. */
    public static Signer fromSecret(KubernetesClient api, String namespace, String name) {
        Secret secret = api.secrets().inNamespace(namespace).withName(name).require();
        if (!secret.getData().containsKey(FIELD)) {
            byte[] key = new byte[KEY_BYTES];
            new SecureRandom().nextBytes(key);
            secret.setData(Map.of(FIELD, Base64.getEncoder().encodeToString(key)));
            secret = api.resource(secret).update();
        }
        return new Signer(
                Base64.getDecoder().decode(requireNonNull(secret.getData().get(FIELD))));
    }

    public Attestation sign(User user, String subject) {
        return sign(user, subject, "");
    }

    /** Signs the subject together with a context, such as a request, that the verifier will have and that the attestation does not repeat. */
    public Attestation sign(User user, String subject, String context) {
        Instant now = Instant.now();
        return new Attestation(user, subject, now, signature(user, subject, now, context));
    }

    public boolean signed(Attestation claim, String context) {
        String expected = signature(claim.user(), claim.subject(), claim.at(), context);
        return MessageDigest.isEqual(expected.getBytes(UTF_8), claim.signature().getBytes(UTF_8));
    }

    private String signature(User user, String subject, Instant at, String context) {
        // Signatures are stored in schedules, so later releases must keep this form.
        List<Object> parts = List.of(
                user.name(),
                nullToEmpty(user.uid()),
                user.groups(),
                new TreeMap<>(user.extra()),
                subject,
                at.toEpochMilli(),
                context);
        return hmac.hashString(Payloads.json().valueToTree(parts).toString(), UTF_8)
                .toString();
    }
}
