package dev.dbops.notify;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Sends notifications to the webhook. Its URL is a secret, and stays in the worker. */
@ActivityInterface
public interface NoticeActivities {
    /** Starts a {@link NotifyWorkflow} for the calling run, once. Does nothing where no webhook is set. */
    @ActivityMethod(name = "QueueNotice")
    void queueNotice(String event, int approvals);

    /** Posts the notification once Temporal has recorded its event. Returns false, without posting, if it is out of date. */
    @ActivityMethod(name = "PostNotice")
    boolean postNotice(Notice notice);

    /**
     * A notification about one run. Its text is built from the run's status when it is posted.
     *
     * @param event {@link #APPROVAL} or {@link #ENDED}
     * @param approvals how many the run had been given, which distinguishes one wait for approval from the next
     */
    record Notice(String id, String runId, String event, int approvals) {
        public static final String APPROVAL = "approval";
        public static final String ENDED = "ended";
    }
}
