package dev.dbops.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.dbops.cluster.ClusterRef;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A value, such as a password, that is encrypted so that Temporal's history does not reveal it. Encryption uses a {@link SealingKey}, a
 * one-time X25519 key and AES-256-GCM. Temporal schedules keep requests indefinitely, so later dbops releases must be able to decrypt this
 * format.
 *
 * @param keyNamespace the Kubernetes namespace that holds the private key
 * @param audience the clusters for which the value may be decrypted: NAMESPACE/CLUSTER, where either may be {@link #ANY}
 * @param box the one-time public key followed by the ciphertext, in Base64
 */
public record Sealed(String keyNamespace, String audience, String box) {
    public static final String ANY = "*";
    public static final String CURVE = "X25519";

    private static final String PREFIX = "dbops-sealed:v1:";
    private static final Pattern FORM =
            Pattern.compile(PREFIX + "([-a-z0-9]{1,63}):([^:/]{1,63}/[^:/]{1,253}):([-\\w]++)");
    private static final int PUBLIC_KEY_BYTES = 44;
    private static final int TAG_BYTES = 16;

    /** Plain text is padded to a multiple of this many bytes, so that the ciphertext does not reveal a password's length. */
    private static final int BLOCK = 64;

    private static final byte END_OF_TEXT = (byte) 0x80;

    public static Optional<Sealed> parse(String text) {
        Matcher form = FORM.matcher(text);
        return form.matches() ? Optional.of(new Sealed(form.group(1), form.group(2), form.group(3))) : Optional.empty();
    }

    public static Sealed of(String text, SealingKey key, String audience) {
        byte[] plain = text.getBytes(UTF_8);
        byte[] padded = Arrays.copyOf(plain, (plain.length / BLOCK + 1) * BLOCK);
        padded[plain.length] = END_OF_TEXT;
        try {
            KeyPair once = KeyPairGenerator.getInstance(CURVE).generateKeyPair();
            byte[] sender = once.getPublic().getEncoded();
            byte[] recipient = Base64.getDecoder().decode(key.publicKey());
            Cipher cipher = cipher(Cipher.ENCRYPT_MODE, agree(once.getPrivate(), recipient), sender, recipient);
            cipher.updateAAD(header(key.namespace(), audience).getBytes(UTF_8));
            byte[] box = Bytes.concat(sender, cipher.doFinal(padded));
            String encoded = Base64.getUrlEncoder().withoutPadding().encodeToString(box);
            return new Sealed(key.namespace(), audience, encoded);
        } catch (GeneralSecurityException unsupported) {
            throw new IllegalStateException("this Java runtime cannot encrypt with X25519 and AES-GCM", unsupported);
        }
    }

    /** Returns the decrypted text, or empty if the text was encrypted with another key or has been altered. */
    public Optional<String> open(KeyPair key) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(box);
            if (bytes.length < PUBLIC_KEY_BYTES + BLOCK + TAG_BYTES) {
                return Optional.empty();
            }
            byte[] sender = Arrays.copyOf(bytes, PUBLIC_KEY_BYTES);
            byte[] recipient = key.getPublic().getEncoded();
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, agree(key.getPrivate(), sender), sender, recipient);
            cipher.updateAAD(header(keyNamespace, audience).getBytes(UTF_8));
            byte[] padded = cipher.doFinal(bytes, PUBLIC_KEY_BYTES, bytes.length - PUBLIC_KEY_BYTES);
            int end = Bytes.lastIndexOf(padded, END_OF_TEXT);
            return end < 0 ? Optional.empty() : Optional.of(new String(padded, 0, end, UTF_8));
        } catch (GeneralSecurityException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    /** Returns whether this value was encrypted for the given cluster. The check stops anyone from copying it to another cluster to read it there. */
    public boolean isFor(ClusterRef cluster) {
        return audience.equals(cluster.toString())
                || audience.equals(cluster.namespace() + "/" + ANY)
                || audience.equals(ANY + "/" + ANY);
    }

    /** Returns a lower bound on the size of the plain text in bytes, without decrypting it. */
    public long leastBytes() {
        return Math.max(0, box.length() * 3L / 4 - PUBLIC_KEY_BYTES - TAG_BYTES - BLOCK);
    }

    public static PublicKey publicKey(byte[] encoded) throws GeneralSecurityException {
        return KeyFactory.getInstance(CURVE).generatePublic(new X509EncodedKeySpec(encoded));
    }

    private static byte[] agree(PrivateKey own, byte[] other) throws GeneralSecurityException {
        KeyAgreement agreement = KeyAgreement.getInstance(CURVE);
        agreement.init(own);
        agreement.doPhase(publicKey(other), true);
        return agreement.generateSecret();
    }

    /** Returns an AES-GCM cipher keyed from the X25519 shared secret. A fixed nonce is safe, because each key encrypts only one text. */
    private static Cipher cipher(int mode, byte[] shared, byte[] sender, byte[] recipient)
            throws GeneralSecurityException {
        byte[] key = MessageDigest.getInstance("SHA-256").digest(Bytes.concat(shared, sender, recipient));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BYTES * Byte.SIZE, new byte[12]));
        return cipher;
    }

    private static String header(String keyNamespace, String audience) {
        return PREFIX + keyNamespace + ":" + audience + ":";
    }

    /** Returns the encrypted text as it is written in a request, starting with "dbops-sealed:v1:". */
    @Override
    public String toString() {
        return header(keyNamespace, audience) + box;
    }

    /**
     * The public key that encrypts request values for one namespace. The private key stays in a Secret in that namespace.
     *
     * @param publicKey the key in X.509 encoding, as Base64
     */
    public record SealingKey(String namespace, String publicKey) {}
}
