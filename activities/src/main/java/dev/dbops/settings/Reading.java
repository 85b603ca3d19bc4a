package dev.dbops.settings;

/** What a member says of one setting. The detail is safe to show. */
record Reading(Edit edit, State state, String detail) {
    enum State {
        IN_EFFECT,
        DIFFERS,
        /** The database has seen the value and will not take it; waiting will not help. */
        REJECTED,
        /** Something that we do not write takes precedence. */
        OVERRIDDEN,
        /** There is no way to ask. */
        UNKNOWN
    }

    static Reading of(Edit edit, boolean inEffect, String actual) {
        return new Reading(edit, inEffect ? State.IN_EFFECT : State.DIFFERS, edit.key() + " is " + edit.show(actual));
    }

    static Reading unknown(Edit edit) {
        return new Reading(edit, State.UNKNOWN, "");
    }
}
