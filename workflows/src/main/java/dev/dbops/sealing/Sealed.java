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
 * A text encrypted to a {@link SealingKey}, with a one-time X25519 key and AES-256-GCM. It stands in a request in place of the
 * text. Schedules keep it for good, so later releases must be able to open it.
 *
 * @param keyNamespace where the private key is kept
 * @param audience the clusters that may be given the text: NAMESPACE/CLUSTER, where either may be {@link #ANY}
 * @param box in Base64, the one-time public key and then the ciphertext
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
        return Optional.of(FORM.matcher(text))
                .filter(Matcher::matches)
                .map(form -> new Sealed(form.group(1), form.group(2), form.group(3)));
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
            return new Sealed(
                    key.namespace(),
                    audience,
                    Base64.getUrlEncoder()
                            .withoutPadding()
                            .encodeToString(Bytes.concat(sender, cipher.doFinal(padded))));
        } catch (GeneralSecurityException unsupported) {
            throw new IllegalStateException("this Java runtime cannot encrypt with X25519 and AES-GCM", unsupported);
        }
    }

    /** Empty if it was sealed to another key, or has been altered. */
    public Optional<String> open(KeyPair key) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(box);
            if (bytes.length < PUBLIC_KEY_BYTES + BLOCK + TAG_BYTES) {
                return Optional.empty();
            }
            byte[] sender = Arrays.copyOf(bytes, PUBLIC_KEY_BYTES);
            Cipher cipher = cipher(
                    Cipher.DECRYPT_MODE,
                    agree(key.getPrivate(), sender),
                    sender,
                    key.getPublic().getEncoded());
            cipher.updateAAD(header(keyNamespace, audience).getBytes(UTF_8));
            byte[] padded = cipher.doFinal(bytes, PUBLIC_KEY_BYTES, bytes.length - PUBLIC_KEY_BYTES);
            int end = Bytes.lastIndexOf(padded, END_OF_TEXT);
            return end < 0 ? Optional.empty() : Optional.of(new String(padded, 0, end, UTF_8));
        } catch (GeneralSecurityException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    /** Otherwise a text could be copied out of one cluster's history into a file of another, and be read there. */
    public boolean isFor(ClusterRef cluster) {
        return audience.equals(cluster.toString())
                || audience.equals(cluster.namespace() + "/" + ANY)
                || audience.equals(ANY + "/" + ANY);
    }

    /** The fewest bytes that the text can have. */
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

    /** As it stands in a request. */
    @Override
    public String toString() {
        return header(keyNamespace, audience) + box;
    }

    /**
     * The public half of a namespace's key. The private half stays in a Secret there.
     *
     * @param publicKey X.509, in Base64
     */
    public record SealingKey(String namespace, String publicKey) {}
}
