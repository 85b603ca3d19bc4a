package dev.dbops.notify;

import dev.dbops.notify.NoticeActivities.Notice;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Posts a notification to the webhook, retrying for up to a day. */
public final class NotifyWorkflowImpl implements NotifyWorkflow {
    private static final ActivityOptions PATIENT = ActivityOptions.newBuilder()
            .setStartToCloseTimeout(Duration.ofSeconds(30))
            .setScheduleToCloseTimeout(Duration.ofDays(1))
            .setRetryOptions(RetryOptions.newBuilder()
                    .setInitialInterval(Duration.ofSeconds(1))
                    .setMaximumInterval(Duration.ofMinutes(5))
                    .build())
            .build();

    @Override
    public boolean deliver(Notice notice) {
        return Workflow.newActivityStub(NoticeActivities.class, PATIENT).postNotice(notice);
    }
}
