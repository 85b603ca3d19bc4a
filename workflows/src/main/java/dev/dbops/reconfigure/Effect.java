package dev.dbops.reconfigure;

/** What is needed for a changed setting to take effect. */
public enum Effect {
    RELOAD("is dynamic"),
    /** A member would lose data if it started with the new value instead of reloading it. */
    RELOAD_ONLY("must be changed while the database runs"),
    WATCHED("is dynamic, and the profile has no reload command, so dbops assumes that the program watches its file"),
    RESTART("needs a restart"),
    RESTART_REPLICAS_FIRST("needs a restart, and the replicas must have the higher value before the primary"),
    RESTART_PRIMARY_FIRST("needs a restart, and the primary must have the lower value before the replicas"),
    NOT_REFRESHED(
            "is in a file that a running pod does not refresh, or that dbops cannot read there (subPath mount, init container, or no cat)"),
    UNKNOWN("is not known to be dynamic");

    final String reason;

    Effect(String reason) {
        this.reason = reason;
    }

    public boolean live() {
        return this == RELOAD || this == RELOAD_ONLY || this == WATCHED;
    }

    /** The effect of changing the setting back. */
    public Effect reversed() {
        return switch (this) {
            case RESTART_REPLICAS_FIRST -> RESTART_PRIMARY_FIRST;
            case RESTART_PRIMARY_FIRST -> RESTART_REPLICAS_FIRST;
            default -> this;
        };
    }
}
