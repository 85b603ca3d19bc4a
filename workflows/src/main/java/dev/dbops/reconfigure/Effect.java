package dev.dbops.reconfigure;

/** What it takes for a changed setting to come into effect. */
public enum Effect {
    RELOAD("is dynamic"),
    /** A member that started with it, rather than being told while running, would lose data. */
    RELOAD_ONLY("must be changed while the database runs"),
    WATCHED("is dynamic, and the profile has no reload command, so the program is taken to watch its file"),
    RESTART("needs a restart"),
    RESTART_REPLICAS_FIRST("needs a restart, and the replicas must have the higher value before the primary"),
    RESTART_PRIMARY_FIRST("needs a restart, and the primary must have the lower value before the replicas"),
    NOT_REFRESHED(
            "is in a file that cannot be seen to change in a running pod (a subPath mount, an init container's, or no cat)"),
    UNKNOWN("is not known to be dynamic");

    private final String reason;

    Effect(String reason) {
        this.reason = reason;
    }

    public boolean live() {
        return this == RELOAD || this == RELOAD_ONLY || this == WATCHED;
    }

    /** What it takes to go back. */
    public Effect reversed() {
        return switch (this) {
            case RESTART_REPLICAS_FIRST -> RESTART_PRIMARY_FIRST;
            case RESTART_PRIMARY_FIRST -> RESTART_REPLICAS_FIRST;
            default -> this;
        };
    }

    String explain(String key) {
        return key + " " + reason;
    }
}
