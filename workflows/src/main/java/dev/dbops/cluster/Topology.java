package dev.dbops.cluster;

/** How a component's members depend on each other. */
public enum Topology {
    /** There is no engine or profile, so nothing is known of roles. */
    ROLE_BLIND,
    PRIMARY_AND_REPLICAS,
    /** A majority must stay up. */
    QUORUM
}
