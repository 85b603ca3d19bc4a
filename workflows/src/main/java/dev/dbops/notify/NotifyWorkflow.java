package dev.dbops.notify;

import dev.dbops.notify.NoticeActivities.Notice;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Delivers one notification, even if the worker restarts. */
@WorkflowInterface
public interface NotifyWorkflow {
    /** Returns whether it was posted. */
    @WorkflowMethod(name = "Notify")
    boolean deliver(Notice notice);
}
