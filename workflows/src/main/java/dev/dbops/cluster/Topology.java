package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** How a component's members depend on each other. */
public enum Topology {
    /** dbops does not recognise the database and no dbops.dev/profile annotation describes it, so the members' roles are unknown. */
    @JsonEnumDefaultValue
    ROLE_BLIND,
    PRIMARY_AND_REPLICAS,
    /** The database works only while a majority of its members is up, as with etcd. */
    QUORUM,
    /** The members know each other but have no primary, as with Redis Sentinels that run in their own pods. */
    LEADERLESS,
    /** The deployment decides which server is the primary, and nothing promotes a replica. A standalone server is such a primary. */
    FIXED_ROLES;

    public boolean hasRoles() {
        return this == PRIMARY_AND_REPLICAS || this == QUORUM || this == FIXED_ROLES;
    }
}
