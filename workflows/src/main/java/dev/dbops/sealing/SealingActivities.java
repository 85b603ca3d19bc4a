package dev.dbops.sealing;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.sealing.Sealed.SealingKey;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Private keys and decrypted texts never pass through this interface. */
@ActivityInterface
public interface SealingActivities {
    /** Refuses a cluster that does not exist. */
    @ActivityMethod(name = "SealingKey")
    @OutsideTheQueue
    SealingKey sealingKey(ClusterRef cluster);

    @ActivityMethod(name = "SealedAlike")
    boolean sealedAlike(CompareSealedWorkflow.Texts texts);
}
