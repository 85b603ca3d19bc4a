package dev.dbops.temporal;

/**
 * A workflow's input. Its constructor refuses what no release could carry out. Replay runs the constructor too, so
 * it must never become stricter: a new check belongs in {@link #validate}.
 */
public interface Request {
    /** Throws a Refusal for bad input. The command line calls it, and each run calls it once and records the result. */
    default void validate() {}
}
