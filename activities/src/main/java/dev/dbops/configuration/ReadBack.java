package dev.dbops.configuration;

/** What a member reports for one setting. The detail is safe to show. */
public record ReadBack(SettingDiff edit, State state, String detail) {
    public enum State {
        IN_EFFECT,
        DIFFERS,
        /** The database has rejected the value; waiting will not help. */
        REJECTED,
        /** A source that dbops does not write, such as a command-line flag, takes precedence. */
        OVERRIDDEN,
        /** The database cannot report this setting. */
        UNKNOWN
    }

    public static ReadBack of(SettingDiff edit, boolean inEffect, String actual) {
        return new ReadBack(edit, inEffect ? State.IN_EFFECT : State.DIFFERS, edit.key() + " is " + edit.show(actual));
    }

    public static ReadBack unknown(SettingDiff edit) {
        return new ReadBack(edit, State.UNKNOWN, "");
    }
}
