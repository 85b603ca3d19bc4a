package dev.dbops.worker.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hold.Hold;
import dev.dbops.notify.NoticeActivities;
import dev.dbops.notify.NoticeActivities.Notice;
import dev.dbops.notify.NotifyWorkflow;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.StatusMemo;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Times;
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
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Queues and posts webhook notifications, such as that an operation has ended. Each is first confirmed against the operation's status in
 * Temporal, because a worker can queue a notification and then crash before Temporal records the event.
 */
public final class Notifier implements NoticeActivities {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
    private static final int LONGEST_TEXT = 2500;

    private final WorkflowClient temporal;
    private final String taskQueue;
    private volatile @Nullable Webhook webhook;

    public Notifier(WorkflowClient temporal, String taskQueue) {
        this.temporal = temporal;
        this.taskQueue = taskQueue;
    }

    /** Sets the webhook to post to. No notifications are queued until a webhook is set. */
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
        OperationStatus status = StatusMemo.read(run.getMemo().getFieldsMap()).orElse(null);
        boolean ended = status != null && status.phase().ended();
        boolean recorded = ended;
        if (!notice.event().equals(Notice.ENDED)) {
            int approvals = status == null ? 0 : status.approvals().size();
            if (run.hasCloseTime() || ended || approvals > notice.approvals()) {
                return false;
            }
            recorded = status != null && status.awaitsApproval() && approvals == notice.approvals();
        }
        if (status == null || !recorded) {
            if (run.hasCloseTime()) {
                return false;
            }
            throw tryAgain("the operation's status in Temporal does not yet show the event to report", null);
        }
        Webhook target = webhook;
        if (target == null) {
            throw tryAgain("this worker has no " + Webhook.VARIABLE + " environment variable", null);
        }
        Webhook.Failure failure = target.post(body(notice.event(), status)).orElse(null);
        if (failure == null) {
            return true;
        } else if (failure.retryable()) {
            LOG.info("Will retry the webhook for {}: {}", notice.id(), failure.why());
            throw tryAgain("could not post to the webhook: " + failure.why(), failure.retryAfter());
        }
        LOG.warn("The webhook rejected the notification for {} ({}): {}", notice.id(), notice.event(), failure.why());
        throw new PermanentFailure("the webhook rejected the notification: " + failure.why());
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

    /** Returns a failure that makes Temporal retry the activity, without a stack trace or a logged warning. */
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

    /** Returns the JSON to post, in the format of Slack's incoming webhooks. Slack shows the "text" field, and ignores unknown fields. */
    private static String body(String event, OperationStatus status) {
        ObjectNode body = Payloads.json()
                .createObjectNode()
                .put("text", text(status))
                .put("mrkdwn", false)
                .put("unfurl_links", false)
                .put("event", event);
        return body.set("status", Payloads.json().valueToTree(status)).toString();
    }

    private static String text(OperationStatus status) {
        List<String> lines = new ArrayList<>();
        String subject = status.type().verb() + " " + status.namespace() + "/" + status.cluster()
                + (status.server() == null ? "" : " on " + status.server());
        Hold hold = status.hold();
        String news = hold == null
                ? ": " + (status.refused() ? "Refused" : status.phase()) + ": " + status.message()
                : " is waiting for " + hold.awaited() + ", until " + Times.format(hold.until());
        lines.add(quoted(subject + news));
        lines.add(quoted(status.phase().ended() ? status.conclusion() : status.whoAndWhy()));
        status.leftovers().forEach(leftover -> lines.add(quoted("Not rolled back: " + leftover)));
        lines.add(escaped(
                (hold == null ? "See: dbops status " : "To approve: dbops approve ") + shellQuoted(status.id())));
        return String.join("\n", lines);
    }

    /** Quotes an operation id for a shell, because users paste the suggested command and any Temporal client can choose the id. */
    private static String shellQuoted(String text) {
        return text.matches("[-\\w.:/+=]+")
                ? text
                : "'" + text.replace("'", "'\\''").replace("@", "@''") + "'";
    }

    /** Truncates and escapes text for Slack. Also defuses mentions such as @channel, which would notify everyone on some chat servers. */
    private static String quoted(String text) {
        return escaped(Ascii.truncate(text, LONGEST_TEXT, "")).replaceAll("(?<!\\w)@", "@\u200b");
    }

    private static String escaped(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
