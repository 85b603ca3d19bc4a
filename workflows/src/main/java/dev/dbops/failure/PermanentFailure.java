package dev.dbops.failure;

/** A fault that trying again will not mend. The message says what was awaited, what was seen and what to do. */
public final class PermanentFailure extends RuntimeException {
    /** The type of the Temporal failure that carries it. */
    public static final String TYPE = "Failed";

    public PermanentFailure(String message) {
        super(message);
    }
}
