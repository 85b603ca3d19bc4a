package dev.dbops.managementcenter;

import dev.dbops.cluster.Names;

/** Names a ManagementCenter resource. */
public record CenterRef(String namespace, String name) {
    public CenterRef {
        Names.requireNamespace(namespace);
        Names.require("ManagementCenter", name);
    }

    /** Management Centers have a task queue of their own, which only workers that opted in poll. */
    public static String taskQueue(String operationsQueue) {
        return operationsQueue + "-management-centers";
    }

    /** The id includes the task queue, which identifies the Kubernetes cluster. */
    public String workflowId(String taskQueue) {
        return taskQueue + "/" + this;
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
