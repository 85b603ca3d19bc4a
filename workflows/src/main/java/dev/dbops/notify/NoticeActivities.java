package dev.dbops.notify;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** The webhook. Its address is a secret, and stays in the worker. */
@ActivityInterface
public interface NoticeActivities {
    /** Starts a {@link NotifyWorkflow} for the calling run, once. Does nothing where no webhook is set. */
    @ActivityMethod(name = "QueueNotice")
    void queueNotice(String event, int approvals);

    /** Posts the notice once Temporal has recorded its news. Returns false, without posting, if that is out of date. */
    @ActivityMethod(name = "PostNotice")
    boolean postNotice(Notice notice);

    /**
     * Something to tell of one run. The words come from its status when they are posted.
     *
     * @param event {@link #APPROVAL} or {@link #ENDED}
     * @param approvals how many it had been given by then, which tells one wait for approval from the next
     */
    record Notice(String id, String runId, String event, int approvals) {
        public static final String APPROVAL = "approval";
        public static final String ENDED = "ended";
    }
}
