package dev.dbops.configuration;

/**
 * What a new client of one member cannot do.
 *
 * @param reason safe to show: it quotes no value of a setting but through {@link SettingDiff#show}
 */
public record AccessFailure(Kind kind, String reason) {
    /** How far the client gets. */
    public enum Kind {
        LOGIN,
        WRITE
    }

    public static AccessFailure ofLogin(String reason) {
        return new AccessFailure(Kind.LOGIN, reason);
    }

    public static AccessFailure ofWrite(String reason) {
        return new AccessFailure(Kind.WRITE, reason);
    }

    @Override
    public String toString() {
        return (kind == Kind.LOGIN ? "a new login fails: " : "writes would fail: ") + reason;
    }
}
