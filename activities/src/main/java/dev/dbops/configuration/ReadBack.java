package dev.dbops.configuration;

/** What a member says of one setting. The detail is safe to show. */
public record ReadBack(SettingDiff edit, State state, String detail) {
    public enum State {
        IN_EFFECT,
        DIFFERS,
        /** The database has seen the value and will not take it; waiting will not help. */
        REJECTED,
        /** Something that we do not write takes precedence. */
        OVERRIDDEN,
        /** There is no way to ask. */
        UNKNOWN
    }

    public static ReadBack of(SettingDiff edit, boolean inEffect, String actual) {
        return new ReadBack(edit, inEffect ? State.IN_EFFECT : State.DIFFERS, edit.key() + " is " + edit.show(actual));
    }

    public static ReadBack unknown(SettingDiff edit) {
        return new ReadBack(edit, State.UNKNOWN, "");
    }
}
