package dev.dbops.worker.notify;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.notify.NoticeActivities;
import dev.dbops.notify.NoticeActivities.Notice;
import dev.dbops.notify.NotifyWorkflow;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.StatusMemo;
import io.temporal.activity.ActivityInfo;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Queues notices and posts them. The workflow task that queued one can be lost, so each try first asks Temporal whether the news is true. */
public final class Notifier implements NoticeActivities {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

    private final WorkflowClient temporal;
    private final String taskQueue;
    private volatile @Nullable Webhook webhook;

    public Notifier(WorkflowClient temporal, String taskQueue) {
        this.temporal = temporal;
        this.taskQueue = taskQueue;
    }

    /** Until then it queues nothing. */
    public void postTo(Webhook webhook) {
        this.webhook = webhook;
    }

    @Override
    public void queueNotice(String event, int approvals) {
        if (webhook == null) {
            return;
        }
        ActivityInfo caller = Heartbeat.info();
        Notice notice = new Notice(caller.getWorkflowId(), caller.getWorkflowRunId(), event, approvals);
        NotifyWorkflow delivery = temporal.newWorkflowStub(
                NotifyWorkflow.class,
                WorkflowOptions.newBuilder()
                        .setWorkflowId(String.join("-", "notify", notice.runId(), event, String.valueOf(approvals)))
                        .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
                        .setTaskQueue(taskQueue)
                        .build());
        try {
            WorkflowClient.start(delivery::deliver, notice);
        } catch (WorkflowExecutionAlreadyStarted queued) {
            LOG.debug("The notice of {} was queued already", notice.id());
        }
    }

    @Override
    public boolean postNotice(Notice notice) {
        WorkflowExecutionInfo run = describe(notice);
        Optional<OperationStatus> status = StatusMemo.read(run.getMemo().getFieldsMap());
        boolean ofEnd = notice.event().equals(Notice.ENDED);
        if (!ofEnd
                && (run.hasCloseTime()
                        || status.filter(now -> isPast(notice, now)).isPresent())) {
            return false;
        }
        Optional<OperationStatus> news = status.filter(now -> ofEnd
                ? now.phase().ended()
                : now.awaitsApproval() && now.approvals().size() == notice.approvals());
        if (news.isEmpty() && run.hasCloseTime()) {
            return false;
        }
        OperationStatus recorded = news.orElseThrow(() -> tryAgain("Temporal has not yet recorded the news", null));
        Webhook target = webhook;
        if (target == null) {
            throw tryAgain("this worker has no " + Webhook.VARIABLE, null);
        }
        target.post(NoticeBody.of(notice.event(), recorded)).ifPresent(miss -> {
            if (miss.passing()) {
                LOG.info("The webhook will be tried again for {}: {}", notice.id(), miss.why());
                throw tryAgain("the webhook did not take the notice: " + miss.why(), miss.retryAfter());
            }
            LOG.warn("The webhook was not told of {} ({}): {}", notice.id(), notice.event(), miss.why());
            throw new PermanentFailure("the webhook refused the notice: " + miss.why());
        });
        return true;
    }

    private static boolean isPast(Notice approval, OperationStatus now) {
        return now.phase().ended() || now.approvals().size() > approval.approvals();
    }

    private WorkflowExecutionInfo describe(Notice notice) {
        return temporal.getWorkflowServiceStubs()
                .blockingStub()
                .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                        .setNamespace(temporal.getOptions().getNamespace())
                        .setExecution(WorkflowExecution.newBuilder()
                                .setWorkflowId(notice.id())
                                .setRunId(notice.runId()))
                        .build())
                .getWorkflowExecutionInfo();
    }

    /** Expected, so Temporal is spared the stack trace and the worker's log a warning. */
    private static ApplicationFailure tryAgain(String why, @Nullable Duration after) {
        ApplicationFailure failure = ApplicationFailure.newBuilder()
                .setMessage(why)
                .setType("Passing")
                .setCategory(ApplicationErrorCategory.BENIGN)
                .setNextRetryDelay(after)
                .build();
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }
}
