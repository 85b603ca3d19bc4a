package dev.dbops.starter.client;

import com.google.common.base.Stopwatch;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Canceller;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.temporal.Connection;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Times;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A client for one task queue. A workflow that no worker picks up is terminated, so that it cannot run unexpectedly later.
 *
 * @param apiServer the Kubernetes API server through which the calls go, and which authenticated the user; null if they go to Temporal directly
 */
public record Temporal(
        WorkflowClient client,
        String taskQueue,
        String user,
        @Nullable String apiServer) {
    private static final Duration WORKER_LIMIT = Duration.ofSeconds(7);
    private static final Duration BUSY_WORKER_LIMIT = Duration.ofSeconds(20);
    private static final Duration QUESTION_LIMIT = Duration.ofMinutes(2);
    private static final Duration JUST_PASSED = Duration.ofMinutes(1);

    /** The termination reason of a workflow that no worker picked up. Do not reword it: startOnce looks for it in old histories to allow reuse of the id. */
    private static final String WITHDRAWN = "withdrawn: no worker took it up";

    public Temporal(WorkflowClient client, String taskQueue, String user) {
        this(client, taskQueue, user, null);
    }

    /** Creates a client that submits requests in the name of the operating system user. */
    public Temporal(WorkflowClient client, String taskQueue) {
        this(client, taskQueue, System.getProperty("user.name"));
    }

    public static String newId(String prefix) {
        return prefix.substring(0, Math.min(prefix.length(), 100)) + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    }

    public static String requireId(String id) {
        if (!id.matches("[A-Za-z0-9][-A-Za-z0-9_.:/+@=]{0,199}")) {
            throw new Refusal("'" + id + "' is not a valid id; use up to 200 letters, digits and -_.:/+@=");
        }
        return id;
    }

    /** Runs a short read-only workflow, and returns its result. */
    public <R> R ask(String workflowType, Object input, Class<R> result) {
        String id = newId(workflowType.toLowerCase(Locale.ROOT));
        WorkflowStub stub = client.newUntypedWorkflowStub(
                workflowType,
                options(id).setWorkflowExecutionTimeout(QUESTION_LIMIT).build());
        stub.start(input);
        awaitWorker(id);
        return stub.getResult(result);
    }

    /**
     * Starts a workflow and waits for a worker to pick it up. If the id is already in use, attaches to that workflow if its
     * {@code input} is equal, and refuses otherwise. The extra workflow arguments in {@code more} are not compared.
     */
    public void startOnce(
            String workflowType, String id, Object input, String summary, Map<String, Object> memo, Object... more) {
        Object sealed = new Sealer(this).seal(input);
        Object[] arguments = Stream.concat(Stream.of(sealed), Stream.of(more)).toArray();
        Map<String, Object> withOrigin = new HashMap<>(memo);
        new Origin(user, null, null, null).memo().forEach(withOrigin::putIfAbsent);
        WorkflowOptions.Builder options =
                options(requireId(id)).setStaticSummary(summary).setMemo(withOrigin);
        try {
            client.newUntypedWorkflowStub(workflowType, options.build()).start(arguments);
        } catch (WorkflowException failure) {
            // The SDK wraps the exception when it comes from creating an Operation resource.
            if (Failures.causes(failure).noneMatch(WorkflowExecutionAlreadyStarted.class::isInstance)) {
                throw failure;
            }
            List<HistoryEvent> firstEvents = new History(this, id).next(WORKER_LIMIT);
            if (firstEvents.stream()
                    .noneMatch(event -> event.getWorkflowExecutionTerminatedEventAttributes()
                            .getReason()
                            .equals(WITHDRAWN))) {
                requireSame(id, firstEvents, workflowType, input, sealed);
                return;
            }
            options.setWorkflowIdReusePolicy(
                    WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY);
            client.newUntypedWorkflowStub(workflowType, options.build()).start(arguments);
        }
        awaitWorker(id);
    }

    /** Refuses an --at time that is in the past, unless a request with this id was already submitted. */
    public void requireAhead(@Nullable Instant at, String id) {
        if (at != null
                && at.plus(JUST_PASSED).isBefore(Instant.now())
                && describe(id).isEmpty()) {
            throw new Refusal(Times.format(at) + " has passed; give a time in the future, such as "
                    + Times.format(Instant.now().plus(Duration.ofHours(1))));
        }
    }

    /** Cancels a workflow and returns its status. Refuses if the workflow has already succeeded or failed. */
    <S> S cancel(String id, S known, Function<S, Phase> phase, Supplier<S> reread) {
        S status = known;
        try {
            if (!phase.apply(status).ended()) {
                client.newUntypedWorkflowStub(id).cancel(new Canceller(user, null).reason());
                return status;
            }
        } catch (WorkflowNotFoundException justEnded) {
            status = reread.get();
        }
        if (phase.apply(status) != Phase.CANCELLED) {
            throw new Refusal(id + " has already ended: " + phase.apply(status));
        }
        return status;
    }

    public Optional<DescribeWorkflowExecutionResponse> describe(String id) {
        try {
            return Optional.of(service()
                    .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                            .setNamespace(namespace())
                            .setExecution(WorkflowExecution.newBuilder().setWorkflowId(requireId(id)))
                            .build()));
        } catch (StatusRuntimeException failure) {
            if (Unreachable.hasCode(failure, Status.Code.NOT_FOUND)
                    && !String.valueOf(failure.getMessage()).contains("Namespace ")) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    public WorkflowServiceGrpc.WorkflowServiceBlockingStub service() {
        return client.getWorkflowServiceStubs().blockingStub();
    }

    public String namespace() {
        return client.getOptions().getNamespace();
    }

    private WorkflowOptions.Builder options(String id) {
        return WorkflowOptions.newBuilder()
                .setTaskQueue(taskQueue)
                .setWorkflowId(id)
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE);
    }

    private void requireSame(
            String id, List<HistoryEvent> firstEvents, String workflowType, Object input, Object sealed) {
        if (firstEvents.isEmpty()) {
            throw new Unreachable("Temporal did not return the history of " + id + " in time; try again");
        }
        WorkflowExecutionStartedEventAttributes first = firstEvents.get(0).getWorkflowExecutionStartedEventAttributes();
        Class<?> type = input.getClass();
        Supplier<Object> stored =
                () -> Payloads.converter().fromPayload(first.getInput().getPayloads(0), type, type);
        boolean same = first.getWorkflowType().getName().equals(workflowType)
                && first.getTaskQueue().getName().equals(taskQueue)
                && first.getInput().getPayloadsCount() > 0
                && new Sealer(this).same(input, sealed, stored.get());
        if (!same) {
            throw new Refusal("the id " + id + " already belongs to another request; see 'dbops status " + id
                    + "', or choose a new id");
        }
    }

    private void awaitWorker(String id) {
        History history = new History(this, id);
        Duration limit = WORKER_LIMIT;
        Stopwatch waited = Stopwatch.createStarted();
        while (waited.elapsed().compareTo(limit) < 0) {
            for (HistoryEvent event : history.next(limit.minus(waited.elapsed()))) {
                if (event.hasWorkflowTaskCompletedEventAttributes()) {
                    return;
                }
                limit = event.hasWorkflowTaskStartedEventAttributes() ? BUSY_WORKER_LIMIT : limit;
            }
            if (history.closed()) {
                return;
            }
        }
        try {
            client.newUntypedWorkflowStub(id).terminate(WITHDRAWN);
        } catch (WorkflowNotFoundException justEnded) {
            return;
        }
        throw new Unreachable("no worker is serving the task queue " + taskQueue + " at " + Connection.address(client)
                + ", so the request was withdrawn; start one with 'dbops worker', or choose another --task-queue");
    }
}
