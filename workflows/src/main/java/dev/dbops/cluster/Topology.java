package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** How a component's members depend on each other. */
public enum Topology {
    /** There is no engine or profile, so nothing is known of roles. */
    @JsonEnumDefaultValue
    ROLE_BLIND,
    PRIMARY_AND_REPLICAS,
    /** A majority must stay up. */
    QUORUM,
    /** Members know each other but there is no primary, as with Sentinels in pods of their own. */
    LEADERLESS;

    public boolean hasRoles() {
        return this == PRIMARY_AND_REPLICAS || this == QUORUM;
    }
}
