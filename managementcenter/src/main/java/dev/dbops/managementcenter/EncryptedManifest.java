package dev.dbops.managementcenter;

import dev.dbops.failure.Refusal;
import dev.dbops.temporal.Payloads;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;
import javax.crypto.spec.GCMParameterSpec;

/**
 * A ManagementCenter manifest that only one worker can decrypt. It is encrypted because Temporal's history stores it, and a JVM
 * argument or an annotation may hold a password. A new AES key encrypts the content, and the worker's public key encrypts that key.
 *
 * @param center the resource's name in clear text, so that the history shows which resource this is
 */
public record EncryptedManifest(CenterRef center, String taskQueue, String wrappedKey, String iv, String content) {
    private static final String KEY_WRAP = "RSA/ECB/OAEPWithSHA-256AndMGF1Padding";
    private static final String CONTENT = "AES/GCM/NoPadding";
    private static final int KEY_BITS = 256;
    private static final int TAG_BITS = 128;

    public static EncryptedManifest of(CenterManifest manifest, WorkerKey worker) {
        try {
            KeyGenerator keys = KeyGenerator.getInstance("AES");
            keys.init(KEY_BITS);
            Key key = keys.generateKey();
            Cipher wrap = Cipher.getInstance(KEY_WRAP);
            wrap.init(
                    Cipher.WRAP_MODE,
                    KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(decode(worker.publicKey()))));
            Cipher cipher = Cipher.getInstance(CONTENT);
            cipher.init(Cipher.ENCRYPT_MODE, key);
            return new EncryptedManifest(
                    manifest.center(),
                    worker.taskQueue(),
                    encode(wrap.wrap(key)),
                    encode(cipher.getIV()),
                    encode(cipher.doFinal(Payloads.json().writeValueAsBytes(manifest))));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("could not encrypt the manifest", e);
        }
    }

    public CenterManifest decrypt(PrivateKey worker) {
        try {
            Cipher wrap = Cipher.getInstance(KEY_WRAP);
            wrap.init(Cipher.UNWRAP_MODE, worker);
            Cipher cipher = Cipher.getInstance(CONTENT);
            cipher.init(
                    Cipher.DECRYPT_MODE,
                    wrap.unwrap(decode(wrappedKey), "AES", Cipher.SECRET_KEY),
                    new GCMParameterSpec(TAG_BITS, decode(iv)));
            CenterManifest manifest = Payloads.json().readValue(cipher.doFinal(decode(content)), CenterManifest.class);
            // The sender's RBAC permissions were checked against the name in clear text.
            if (!manifest.center().equals(center)) {
                throw new Refusal("the encrypted manifest is not for " + center + "; apply it again");
            }
            return manifest;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException unreadable) {
            // Drop the cause, because a JSON parser's error would quote the decrypted manifest.
            throw new Refusal("the worker could not decrypt the manifest; apply it again");
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static byte[] decode(String text) {
        return Base64.getDecoder().decode(text);
    }
}
