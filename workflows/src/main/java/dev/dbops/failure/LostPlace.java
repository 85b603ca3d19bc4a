package dev.dbops.failure;

/** Thrown instead of running an activity when its workflow is no longer first in the cluster's queue, as after a Temporal workflow reset. */
public final class LostPlace extends RuntimeException {
    /** The ApplicationFailure type under which this exception passes through Temporal. */
    public static final String TYPE = "LostPlace";

    public LostPlace() {
        super(
                "this operation is no longer first in the cluster's queue (its Temporal workflow was reset, or its queue entry was removed)");
    }

    public static boolean caused(Throwable failure) {
        return Failures.hasType(failure, TYPE);
    }
}
