package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** A member's health, from both its pod and the database. */
public enum Health {
    /** Ready, and the primary or a replica that has caught up. */
    HEALTHY,
    /** A replica that follows the primary from too far behind. */
    LAGGING,
    /** The database runs, but its pod is not Ready or it follows no primary. */
    AILING,
    /** The container runs but the database does not respond, Ready or not. No member may be disrupted. */
    @JsonEnumDefaultValue
    UNKNOWN,
    /** The container is not running, the database reports itself down, or the pod is annotated as hung. */
    DOWN
}
