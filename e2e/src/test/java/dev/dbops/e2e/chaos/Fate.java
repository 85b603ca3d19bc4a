package dev.dbops.e2e.chaos;

/** What is done to one operation, or to its database meanwhile. */
enum Fate {
    LEFT_ALONE,
    CANCELLED,
    TERMINATED,
    PRIMARY_KILLED,
    PRIMARY_FROZEN,
    PRIMARY_BUSY,
    /** Another writer puts the old spec back. */
    SPEC_REVERTED,
    /** Reset while it runs. If it holds the queue, another operation is waiting behind it. */
    RESET,
    /** Cancelled, and reset once its steps have been undone. */
    RESET_AFTER_UNDO;

    boolean blow() {
        return this == PRIMARY_KILLED || this == PRIMARY_FROZEN || this == PRIMARY_BUSY;
    }

    boolean befalls(Verb verb) {
        return switch (this) {
            case LEFT_ALONE -> true;
            case CANCELLED, TERMINATED -> verb != Verb.NEEDLESS_FAILOVER;
            case PRIMARY_KILLED, PRIMARY_FROZEN, PRIMARY_BUSY -> verb != Verb.FAILOVER;
            case SPEC_REVERTED -> verb == Verb.UPGRADE || verb == Verb.RESIZE || verb == Verb.SCALE;
            case RESET -> verb != Verb.SWITCHOVER && verb != Verb.STOP && verb != Verb.NEEDLESS_FAILOVER;
            case RESET_AFTER_UNDO -> RESET.befalls(verb) && verb != Verb.EVICT && verb != Verb.REBUILD;
        };
    }
}
