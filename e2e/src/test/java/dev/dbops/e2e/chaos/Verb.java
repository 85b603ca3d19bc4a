package dev.dbops.e2e.chaos;

import java.util.Locale;

/** The operations that a run draws. */
enum Verb {
    SWITCHOVER,
    RESTART,
    STOP,
    START,
    RECONFIGURE,
    RESIZE,
    UPGRADE,
    SCALE,
    /** Never drawn: it mends an errant member. */
    REBUILD;

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
