package dev.dbops.cluster;

import dev.dbops.temporal.Request;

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
