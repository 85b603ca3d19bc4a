package dev.dbops.managementcenter;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

@ActivityInterface
public interface ApplyActivities {
    /** Runs the same checks as the resource's workflow. If they pass, stores the resource and signals that workflow. */
    @ActivityMethod(name = "ManagementCenterStore")
    SpecRevision store(CenterManifest manifest);

    @ActivityMethod(name = "ManagementCenterPublicKey")
    WorkerKey publicKey();

    /** As {@link #store}, on the worker whose key was used. */
    @ActivityMethod(name = "ManagementCenterStoreEncrypted")
    SpecRevision storeEncrypted(EncryptedManifest manifest);
}
