package dev.dbops.notify;

import dev.dbops.notify.NoticeActivities.Notice;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Delivers one notification to the webhook, even if the worker restarts. */
@WorkflowInterface
public interface NotifyWorkflow {
    /** Posts the notification to the webhook. Returns false if the notification was out of date, and so was not posted. */
    @WorkflowMethod(name = "Notify")
    boolean deliver(Notice notice);
}
