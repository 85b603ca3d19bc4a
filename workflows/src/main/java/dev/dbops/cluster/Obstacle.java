package dev.dbops.cluster;

/** What an engine may hold against some kind of plan, whatever the members' health. Code goes by these, and people by the reason beside each. */
public enum Obstacle {
    /** The data would not outlive all members being down. Only runs that 0.1.0 began go by this; others have a survey. */
    VOLATILE_DATA,

    /** The primary can never be moved. */
    NO_HANDOVER,
    /** No member may be down, even while all others are healthy. */
    NO_SPARE_MEMBER
}
