package dev.dbops.configuration;

/**
 * Why a new client of a member cannot log in, or cannot write.
 *
 * @param reason safe to show: any setting's value in it has passed through {@link SettingDiff#show}
 */
public record AccessFailure(Kind kind, String reason) {
    /** Which of the two failed: the login, or the test write. */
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
