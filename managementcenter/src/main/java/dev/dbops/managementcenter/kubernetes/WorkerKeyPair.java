package dev.dbops.managementcenter.kubernetes;

import dev.dbops.managementcenter.CenterManifest;
import dev.dbops.managementcenter.EncryptedManifest;
import dev.dbops.managementcenter.WorkerKey;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** This process's key for manifests. It is stored nowhere, so nothing can read a history's copy once the worker has stopped. */
final class WorkerKeyPair {
    private static final int BITS = 2048;

    private final String taskQueue;
    private @Nullable KeyPair pair;

    WorkerKeyPair(String sharedQueue) {
        taskQueue = sharedQueue + "-" + UUID.randomUUID();
    }

    String taskQueue() {
        return taskQueue;
    }

    WorkerKey publicKey() {
        return new WorkerKey(
                taskQueue, Base64.getEncoder().encodeToString(pair().getPublic().getEncoded()));
    }

    CenterManifest decrypt(EncryptedManifest manifest) {
        return manifest.decrypt(pair().getPrivate());
    }

    /** Made on first use, so that it does not slow the worker's start. */
    private synchronized KeyPair pair() {
        if (pair == null) {
            try {
                KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
                generator.initialize(BITS);
                pair = generator.generateKeyPair();
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        }
        return pair;
    }
}
