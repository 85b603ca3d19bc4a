package dev.dbops.pooler;

import dev.dbops.clients.PlannedPause;
import org.jspecify.annotations.Nullable;

/**
 * Why some clients cannot be paused.
 *
 * @param pod empty if it is not about one pod
 */
record PauseProblem(Kind kind, String pod, String text) {
    /** Their names are stored in histories, as {@link PlannedPause#excused}. */
    enum Kind {
        ANNOTATION,
        NO_PRIMARY,
        NO_POD,
        NO_ANSWER,
        NO_ROUTE,
        NO_ACCESS,
        SHUTTING_DOWN,
        /** A pod that will soon finish terminating, so dbops waits for it. */
        ENDS_SOON,
        OPEN_TRANSACTION,
        OPEN_SESSION
    }

    /** Whether this breaks the plan's promise. A new pod may have any kind of problem that the plan already warned of. */
    boolean breaks(@Nullable PlannedPause promise) {
        return promise != null
                && (promise.pods().contains(pod) || !promise.excused().contains(kind.name()));
    }
}
