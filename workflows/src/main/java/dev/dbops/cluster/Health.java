package dev.dbops.cluster;

/** What the pod and the database together say of a member. */
public enum Health {
    /** Ready, and the primary or a replica that has caught up. */
    HEALTHY,
    /** A replica that follows the primary from too far behind. */
    LAGGING,
    /** The database runs, but its pod is not Ready or it follows no primary. */
    AILING,
    /** The pod is Ready but the database did not answer. Nothing may be disrupted. */
    UNKNOWN,
    DOWN
}
