package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** A member's health, from both its pod and the database. */
public enum Health {
    /** The pod is Ready, and the member is either the primary or a replica that has caught up. */
    HEALTHY,
    /** The member replicates from the primary, but is too far behind. */
    LAGGING,
    /** The database is running, but its pod is not Ready or it is not replicating from a primary. */
    AILING,
    /** The container is running but the database does not respond. dbops takes no member down while any member is in this state. */
    @JsonEnumDefaultValue
    UNKNOWN,
    /** The container is not running, the database reports itself down, or the pod is annotated as hung. */
    DOWN
}
