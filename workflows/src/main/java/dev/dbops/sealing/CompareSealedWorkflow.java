package dev.dbops.sealing;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/** Checks whether two requests' encrypted values are equal. Encryption is randomised, so a worker must decrypt them to compare them. */
@WorkflowInterface
public interface CompareSealedWorkflow {
    String TYPE = "CompareSealed";

    /** The encrypted values of two requests, listed in the same order so that they can be compared in pairs. */
    record Texts(List<Sealed> first, List<Sealed> second) {}

    @WorkflowMethod(name = TYPE)
    boolean run(Texts texts);
}
