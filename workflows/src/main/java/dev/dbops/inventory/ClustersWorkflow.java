package dev.dbops.inventory;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Reports a page of clusters, and changes nothing. A run for each page keeps a history small, however many clusters there are. */
@WorkflowInterface
public interface ClustersWorkflow {
    String TYPE = "Clusters";

    @WorkflowMethod(name = TYPE)
    Inventory run(ClustersRequest request);
}
