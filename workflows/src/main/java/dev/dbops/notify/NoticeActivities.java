package dev.dbops.notify;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Sends notifications to the webhook. The webhook's URL is a secret, so only the worker knows it and it never passes through Temporal. */
@ActivityInterface
public interface NoticeActivities {
    /** Starts a {@link NotifyWorkflow} to post that the calling operation has ended or needs approval. Skips duplicates, and needs a webhook to be set. */
    @ActivityMethod(name = "QueueNotice")
    void queueNotice(String event, int approvals);

    /** Posts a notification once the operation's status confirms it. Returns false, without posting, if it is stale, such as an approval already given. */
    @ActivityMethod(name = "PostNotice")
    boolean postNotice(Notice notice);

    /**
     * A webhook notification about one operation. Its text is built from the operation's status at the time of posting.
     *
     * @param event {@link #APPROVAL} or {@link #ENDED}
     * @param approvals the number of approvals given so far, so that each wait for approval gets its own notification
     */
    record Notice(String id, String runId, String event, int approvals) {
        public static final String APPROVAL = "approval";
        public static final String ENDED = "ended";
    }
}
