package dev.dbops.managementcenter;

import dev.dbops.cluster.Names;

/** Names a ManagementCenter resource. */
public record CenterRef(String namespace, String name) {
    public CenterRef {
        Names.requireNamespace(namespace);
        Names.require("ManagementCenter", name);
    }

    /** Returns the task queue for ManagementCenter workflows. Only workers started with --management-centers poll it. */
    public static String taskQueue(String operationsQueue) {
        return operationsQueue + "-management-centers";
    }

    /** Returns the id of this resource's workflow. The id includes the task queue, because each Kubernetes cluster has its own queue. */
    public String workflowId(String taskQueue) {
        return taskQueue + "/" + this;
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
