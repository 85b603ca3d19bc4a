package dev.dbops.failure;

/** Bad input, found before anything changed. The message names the cause and the valid choices. */
public final class Refusal extends RuntimeException {
    /** The type of the Temporal failure that carries a refusal. */
    public static final String TYPE = "Refused";

    public Refusal(String message) {
        super(message);
    }
}
