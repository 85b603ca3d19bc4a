package dev.dbops.failover;

/** When a member that may have writes of its own must be given a fresh copy of the data in order to rejoin. */
public enum FreshCopy {
    /** The database discards those writes by itself. */
    NEVER,
    /** The database tries to, and the server exits if it cannot. */
    IF_IT_CRASHES,
    /** The database would not notice them. */
    ALWAYS
}
