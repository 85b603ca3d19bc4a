package dev.dbops.pooler;

import dev.dbops.clients.PromisedHold;
import org.jspecify.annotations.Nullable;

/**
 * Why some clients cannot be held.
 *
 * @param pod empty where it concerns no one pod
 */
record Obstacle(Kind kind, String pod, String text) {
    /** Their names are stored in histories, as {@link PromisedHold#excused}. */
    enum Kind {
        ANNOTATION,
        NO_PRIMARY,
        NO_POD,
        NO_ANSWER,
        NO_ROUTE,
        NO_ACCESS,
        SHUTTING_DOWN,
        /** A terminating pod, which is waited out. */
        ENDS_SOON,
        OPEN_TRANSACTION,
        OPEN_SESSION
    }

    /** Pods come and go, so a new one is excused for what the plan said of any other. */
    boolean breaks(@Nullable PromisedHold promise) {
        return promise != null
                && (promise.pods().contains(pod) || !promise.excused().contains(kind.name()));
    }
}
