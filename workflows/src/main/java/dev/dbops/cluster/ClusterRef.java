package dev.dbops.cluster;

import dev.dbops.temporal.Request;

/** Names one cluster. */
public record ClusterRef(String namespace, String name) implements Request {
    public ClusterRef {
        Names.requireNamespace(namespace);
        Names.require("cluster", name);
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
