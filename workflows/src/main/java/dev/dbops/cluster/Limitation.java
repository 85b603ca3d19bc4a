package dev.dbops.cluster;

/** Something that rules out a kind of plan, whatever the members' health. */
public enum Limitation {
    /** The data would be lost if all members were down. Only runs started by 0.1.0 use this. */
    VOLATILE_DATA,
    /** The primary cannot be moved. */
    NO_HANDOVER,
    /** No member may be down, even while all others are healthy. */
    NO_SPARE_MEMBER
}
