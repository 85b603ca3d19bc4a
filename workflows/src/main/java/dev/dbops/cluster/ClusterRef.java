package dev.dbops.cluster;

/** Names one cluster. */
public record ClusterRef(String namespace, String name) {
    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
