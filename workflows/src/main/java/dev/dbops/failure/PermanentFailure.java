package dev.dbops.failure;

/** An error that retrying will not fix. The message says what was expected, what was found and what to do. */
public final class PermanentFailure extends RuntimeException {
    /** The type of the Temporal failure that carries it. */
    public static final String TYPE = "Failed";

    public PermanentFailure(String message) {
        super(message);
    }
}
