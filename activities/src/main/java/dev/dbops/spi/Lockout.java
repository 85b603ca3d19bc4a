package dev.dbops.spi;

/**
 * What a new client of one member cannot do.
 *
 * @param reason safe to show: it quotes no value of a setting but through {@link Edit#show}
 */
public record Lockout(Kind kind, String reason) {
    /** How far the client gets. */
    public enum Kind {
        LOGIN,
        WRITE
    }

    public static Lockout ofLogin(String reason) {
        return new Lockout(Kind.LOGIN, reason);
    }

    public static Lockout ofWrite(String reason) {
        return new Lockout(Kind.WRITE, reason);
    }

    @Override
    public String toString() {
        return (kind == Kind.LOGIN ? "a new login fails: " : "writes would fail: ") + reason;
    }
}
