package dev.dbops.inventory;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Returns one page of the list of clusters. Each page is a separate workflow run, which keeps Temporal histories small. */
@WorkflowInterface
public interface ClustersWorkflow {
    String TYPE = "Clusters";

    @WorkflowMethod(name = TYPE)
    Inventory run(ClustersRequest request);
}
