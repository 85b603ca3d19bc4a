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
 * A text encrypted for a {@link SealingKey}, with a one-time X25519 key and AES-256-GCM. It replaces the plain text in
 * a request. Schedules keep it indefinitely, so later releases must be able to decrypt it.
 *
 * @param keyNamespace the namespace that holds the private key
 * @param audience the clusters that may receive the text: NAMESPACE/CLUSTER, where either may be {@link #ANY}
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

    /** Texts are padded to a multiple of this, so that a password's length does not show. */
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

    /** Decrypts the text. Empty if it was sealed with another key, or has been altered. */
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

    /** This check stops anyone from copying a sealed text into another cluster's file, and reading it there. */
    public boolean isFor(ClusterRef cluster) {
        return audience.equals(cluster.toString())
                || audience.equals(cluster.namespace() + "/" + ANY)
                || audience.equals(ANY + "/" + ANY);
    }

    /** A lower bound on the size of the plain text. */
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

    /** Each AES key encrypts one text, so the nonce can be fixed. */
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

    /** The form that appears in a request. */
    @Override
    public String toString() {
        return header(keyNamespace, audience) + box;
    }

    /**
     * A namespace's public key. The private key stays in a Secret in that namespace.
     *
     * @param publicKey X.509, in Base64
     */
    public record SealingKey(String namespace, String publicKey) {}
}
