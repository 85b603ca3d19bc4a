package dev.dbops.managementcenter.kubernetes;

import com.google.common.base.Suppliers;
import dev.dbops.managementcenter.CenterManifest;
import dev.dbops.managementcenter.EncryptedManifest;
import dev.dbops.managementcenter.WorkerKey;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.UUID;
import java.util.function.Supplier;

/** This worker's RSA key pair for encrypted manifests. It is only in memory, so once the worker stops nobody can decrypt them from Temporal. */
final class WorkerKeyPair {
    private static final int BITS = 2048;

    private final String taskQueue;

    /** The key pair is generated on first use, so that it does not slow the worker's startup. */
    private final Supplier<KeyPair> pair = Suppliers.memoize(WorkerKeyPair::generate)::get;

    WorkerKeyPair(String sharedQueue) {
        taskQueue = sharedQueue + "-" + UUID.randomUUID();
    }

    String taskQueue() {
        return taskQueue;
    }

    WorkerKey publicKey() {
        return new WorkerKey(
                taskQueue,
                Base64.getEncoder().encodeToString(pair.get().getPublic().getEncoded()));
    }

    CenterManifest decrypt(EncryptedManifest manifest) {
        return manifest.decrypt(pair.get().getPrivate());
    }

    private static KeyPair generate() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(BITS);
            return generator.generateKeyPair();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
