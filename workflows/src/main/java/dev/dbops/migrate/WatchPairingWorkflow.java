package dev.dbops.migrate;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Outlives the operations of a migration: it recovers from one that was terminated, and ends the way back at its limits. */
@WorkflowInterface
public interface WatchPairingWorkflow {
    @WorkflowMethod(name = "WatchPairing")
    void run(String namespace, String pairing);
}
