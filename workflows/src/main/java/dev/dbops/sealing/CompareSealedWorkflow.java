package dev.dbops.sealing;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/** Says whether a request was handed in before. One text is never sealed the same way twice, so only a worker can tell. */
@WorkflowInterface
public interface CompareSealedWorkflow {
    String TYPE = "CompareSealed";

    /** The sealed texts of two requests, in the same order. */
    record Texts(List<Sealed> first, List<Sealed> second) {}

    @WorkflowMethod(name = TYPE)
    boolean run(Texts texts);
}
