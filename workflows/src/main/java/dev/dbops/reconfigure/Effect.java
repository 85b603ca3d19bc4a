package dev.dbops.reconfigure;

/** What is needed for a changed setting to take effect. */
public enum Effect {
    RELOAD("is dynamic"),
    /** The setting must be applied by a reload, because a member that restarted with the new value would lose data. */
    RELOAD_ONLY("must be changed while the database runs"),
    WATCHED(
            "is dynamic, and the dbops.dev/profile annotation gives no reload command, so dbops assumes that the program watches its file"),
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

    /** Returns whether the primary and its replicas must restart in a particular order. */
    public boolean ordered() {
        return this == RESTART_REPLICAS_FIRST || this == RESTART_PRIMARY_FIRST;
    }

    /** Returns what is needed to change the setting back, which reverses the restart order of the primary and the replicas. */
    public Effect reversed() {
        return switch (this) {
            case RESTART_REPLICAS_FIRST -> RESTART_PRIMARY_FIRST;
            case RESTART_PRIMARY_FIRST -> RESTART_REPLICAS_FIRST;
            default -> this;
        };
    }
}
