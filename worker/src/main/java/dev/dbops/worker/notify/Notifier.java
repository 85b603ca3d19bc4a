package dev.dbops.worker.notify;

import static java.util.Objects.requireNonNull;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.StatusMemo;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices an operation's status as it is published, and posts on a thread of its own. Nothing of this is in the workflow, so a
 * webhook can delay none and enters no history. A workflow task can be lost, so each try first asks Temporal whether the news is true.
 */
public final class Notifier extends WorkerInterceptorBase implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
    private static final List<Duration> PAUSES = LongStream.of(
                    200, 500, 1_000, 3_000, 10_000, 30_000, 60_000, 120_000, 300_000, 600_000)
            .mapToObj(Duration::ofMillis)
            .toList();
    private static final int MOST_PENDING = 10_000;
    private static final Duration LAST_TRY = Duration.ofSeconds(4);

    private final WorkflowClient temporal;
    private final Set<Notice> pending = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "notify");
        thread.setDaemon(true);
        return thread;
    });
    private volatile @Nullable Webhook webhook;

    public Notifier(WorkflowClient temporal) {
        this.temporal = temporal;
    }

    /** Until then it does nothing. */
    public void postTo(Webhook webhook) {
        this.webhook = webhook;
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return webhook == null
                ? next
                : new WorkflowInboundCallsInterceptorBase(next) {
                    @Override
                    public void init(WorkflowOutboundCallsInterceptor outbound) {
                        super.init(new WorkflowOutboundCallsInterceptorBase(outbound) {
                            @Override
                            public void upsertMemo(Map<String, Object> memo) {
                                super.upsertMemo(memo);
                                if (!WorkflowUnsafe.isReplaying()) {
                                    notice(memo.values(), Workflow.getInfo().getRunId());
                                }
                            }
                        });
                    }
                };
    }

    /** Gives what is pending one last try. */
    @Override
    public void close() {
        pending.forEach(notice -> later(notice, PAUSES.size(), PAUSES.get(0)));
        long start = System.nanoTime();
        while (!pending.isEmpty() && System.nanoTime() - start < LAST_TRY.toNanos()) {
            LockSupport.parkNanos(PAUSES.get(0).toNanos());
        }
        sender.shutdownNow();
        pending.forEach(notice -> giveUp(notice, "the worker is stopping"));
    }

    private void notice(Collection<Object> published, String runId) {
        for (Object value : published) {
            if (value instanceof OperationStatus status) {
                Notice.of(status, runId).ifPresent(this::queue);
            }
        }
    }

    private void queue(Notice notice) {
        if (pending.size() >= MOST_PENDING) {
            giveUp(notice, MOST_PENDING + " others are waiting");
        } else if (pending.add(notice)) {
            later(notice, 1, PAUSES.get(0));
        }
    }

    private void later(Notice notice, int attempt, Duration pause) {
        try {
            var unused = sender.schedule(() -> attempt(notice, attempt), pause.toMillis(), TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException closed) {
            LOG.debug("Too late to notify of {}", notice.id(), closed);
        }
    }

    private void attempt(Notice notice, int attempt) {
        if (!pending.contains(notice)) {
            return;
        }
        boolean last = attempt == PAUSES.size();
        try {
            // Not yet recorded, or an approval that has been given meanwhile.
            Optional<OperationStatus> status = recorded(notice);
            Optional<Webhook.Miss> miss = status.isEmpty()
                    ? Optional.empty()
                    : requireNonNull(webhook).post(notice.body(status.get()));
            if (miss.isPresent() && (last || !miss.get().passing())) {
                giveUp(notice, miss.get().why());
            } else if (last || (status.isPresent() && miss.isEmpty())) {
                pending.remove(notice);
            } else {
                miss.ifPresent(why -> LOG.info("The webhook will be tried again for {}: {}", notice.id(), why.why()));
                later(notice, attempt + 1, PAUSES.get(attempt));
            }
        } catch (StatusRuntimeException away) {
            if (last) {
                giveUp(notice, "Temporal did not answer");
            } else {
                later(notice, attempt + 1, PAUSES.get(attempt));
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private Optional<OperationStatus> recorded(Notice notice) {
        Map<String, Payload> memo = temporal.getWorkflowServiceStubs()
                .blockingStub()
                .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                        .setNamespace(temporal.getOptions().getNamespace())
                        .setExecution(WorkflowExecution.newBuilder()
                                .setWorkflowId(notice.id())
                                .setRunId(notice.runId()))
                        .build())
                .getWorkflowExecutionInfo()
                .getMemo()
                .getFieldsMap();
        return StatusMemo.read(memo)
                .filter(status -> Notice.of(status, notice.runId()).equals(Optional.of(notice)));
    }

    private void giveUp(Notice notice, String why) {
        pending.remove(notice);
        LOG.warn("The webhook was not told of {} ({}): {}", notice.id(), notice.event(), why);
    }
}
