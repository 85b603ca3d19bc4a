package dev.dbops.cluster;

/** A property of a database that makes some operations impossible even when all members are healthy. */
public enum Limitation {
    /** The data would be lost if all members were down. Only operations started by dbops 0.1.0 use this value. */
    VOLATILE_DATA,
    /** dbops cannot switch this database over to another primary. */
    NO_HANDOVER,
    /** The database cannot tolerate any member being down, even while all the others are healthy. */
    NO_SPARE_MEMBER
}
