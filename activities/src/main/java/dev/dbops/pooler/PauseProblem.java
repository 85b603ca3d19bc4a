package dev.dbops.pooler;

import dev.dbops.clients.PlannedPause;
import org.jspecify.annotations.Nullable;

/**
 * A reason that dbops cannot pause some or all PgBouncer pods.
 *
 * @param pod the affected pod, or an empty string if the problem is not specific to one pod
 */
record PauseProblem(Kind kind, String pod, String text) {
    /** The kinds of problem. Do not rename them: they are stored in Temporal histories, in {@link PlannedPause#excused}. */
    enum Kind {
        ANNOTATION,
        NO_PRIMARY,
        NO_POD,
        NO_ANSWER,
        NO_ROUTE,
        NO_ACCESS,
        SHUTTING_DOWN,
        /** The PgBouncer pod will soon finish terminating, so dbops waits for it to go. */
        ENDS_SOON,
        OPEN_TRANSACTION,
        OPEN_SESSION
    }

    /** Returns whether this problem is a surprise, given the plan shown to the user: it promised to pause this pod, or warned of no problem of this kind. */
    boolean breaks(@Nullable PlannedPause promise) {
        return promise != null
                && (promise.pods().contains(pod) || !promise.excused().contains(kind.name()));
    }
}
