package dev.dbops.managementcenter;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

@ActivityInterface
public interface ApplyActivities {
    /** Validates the manifest, writes the ManagementCenter resource to Kubernetes, and signals the workflow that reconciles it. */
    @ActivityMethod(name = "ManagementCenterStore")
    SpecRevision store(CenterManifest manifest);

    @ActivityMethod(name = "ManagementCenterPublicKey")
    WorkerKey publicKey();

    /** Decrypts the manifest and passes it to {@link #store}. Must run on the worker whose public key encrypted it. */
    @ActivityMethod(name = "ManagementCenterStoreEncrypted")
    SpecRevision storeEncrypted(EncryptedManifest manifest);
}
