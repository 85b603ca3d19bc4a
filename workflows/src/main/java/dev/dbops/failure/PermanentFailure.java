package dev.dbops.failure;

/** An error that retrying will not fix. The message says what was expected, what was found and what to do. */
public final class PermanentFailure extends RuntimeException {
    /** The ApplicationFailure type under which this exception passes through Temporal. */
    public static final String TYPE = "Failed";

    public PermanentFailure(String message) {
        super(message);
    }
}
