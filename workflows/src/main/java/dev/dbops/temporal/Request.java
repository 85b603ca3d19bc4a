package dev.dbops.temporal;

/**
 * The input of a workflow. Its constructor rejects only input that no dbops release could ever accept. Temporal also runs the constructor when
 * it replays old workflows, so never make it stricter: add new checks to {@link #validate}.
 */
public interface Request {
    /** Throws a Refusal if the request is invalid. The CLI calls this, and each workflow calls it once and records the result for replay. */
    default void validate() {}
}
