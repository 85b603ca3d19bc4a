package dev.dbops.describe;

import dev.dbops.cluster.ClusterRef;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Reports a cluster's members, roles, replication lag, database type and queued operations. */
@WorkflowInterface
public interface DescribeWorkflow {
    @WorkflowMethod(name = "Describe")
    Description run(ClusterRef cluster);
}
