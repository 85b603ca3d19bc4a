package dev.dbops.managementcenter;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

@ActivityInterface
public interface ApplyActivities {
    /** Makes every check that the resource's workflow would, and only then stores it and wakes that workflow. */
    @ActivityMethod(name = "ManagementCenterStore")
    SpecRevision store(CenterManifest manifest);

    @ActivityMethod(name = "ManagementCenterPublicKey")
    WorkerKey publicKey();

    /** As {@link #store}, on the worker whose key was used. */
    @ActivityMethod(name = "ManagementCenterStoreEncrypted")
    SpecRevision storeEncrypted(EncryptedManifest manifest);
}
