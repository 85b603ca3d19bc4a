package dev.dbops.sealing;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.sealing.Sealed.SealingKey;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Activities that use a namespace's encryption key. They never take or return private keys or plain text, which Temporal would store. */
@ActivityInterface
public interface SealingActivities {
    /** Returns the public encryption key of the cluster's namespace. Throws a Refusal if the cluster does not exist. */
    @ActivityMethod(name = "SealingKey")
    @OutsideTheQueue
    SealingKey sealingKey(ClusterRef cluster);

    @ActivityMethod(name = "SealedAlike")
    boolean sealedAlike(CompareSealedWorkflow.Texts texts);
}
