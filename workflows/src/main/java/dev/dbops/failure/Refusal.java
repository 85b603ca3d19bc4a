package dev.dbops.failure;

/** Thrown when dbops rejects a request before changing anything. The message names the cause and the valid choices. */
public final class Refusal extends RuntimeException {
    /** The ApplicationFailure type under which this exception passes through Temporal. */
    public static final String TYPE = "Refused";

    public Refusal(String message) {
        super(message);
    }
}
