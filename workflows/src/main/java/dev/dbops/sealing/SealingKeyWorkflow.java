package dev.dbops.sealing;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.sealing.Sealed.SealingKey;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Returns the public key with which the CLI encrypts a request's values for a cluster. The first call in a namespace creates the key. */
@WorkflowInterface
public interface SealingKeyWorkflow {
    String TYPE = "SealingKey";

    @WorkflowMethod(name = TYPE)
    SealingKey run(ClusterRef cluster);
}
