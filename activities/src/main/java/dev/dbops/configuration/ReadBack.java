package dev.dbops.configuration;

/** The result of reading one changed setting back from a running database. {@code detail} contains no secret. */
public record ReadBack(SettingDiff edit, State state, String detail) {
    public enum State {
        IN_EFFECT,
        DIFFERS,
        /** The database has rejected the value; waiting will not help. */
        REJECTED,
        /** The setting is overridden by something that dbops does not write, such as a command-line flag. */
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
