package dev.dbops.sealing;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/**
 * Compares the sealed texts of two requests, to detect a duplicate. Sealing is randomised, so only a worker, which can
 * decrypt them, can compare them.
 */
@WorkflowInterface
public interface CompareSealedWorkflow {
    String TYPE = "CompareSealed";

    /** The sealed texts of two requests, in the same order. */
    record Texts(List<Sealed> first, List<Sealed> second) {}

    @WorkflowMethod(name = TYPE)
    boolean run(Texts texts);
}
