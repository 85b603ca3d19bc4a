package dev.dbops.sealing;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/** Detects a duplicate request. Sealing is randomised, so only a worker, which can decrypt, can compare the texts. */
@WorkflowInterface
public interface CompareSealedWorkflow {
    String TYPE = "CompareSealed";

    /** The sealed texts of two requests, in the same order. */
    record Texts(List<Sealed> first, List<Sealed> second) {}

    @WorkflowMethod(name = TYPE)
    boolean run(Texts texts);
}
