package dev.dbops.failure;

/** The activity did nothing, because its run is no longer at the front of the cluster's queue, for example after a reset. */
public final class LostPlace extends RuntimeException {
    /** The type of the Temporal failure that carries it. */
    public static final String TYPE = "LostPlace";

    public LostPlace() {
        super("this run is no longer first in the cluster's queue (it was reset, or its queue entry was removed)");
    }

    public static boolean caused(Throwable failure) {
        return Failures.hasType(failure, TYPE);
    }
}
