package dev.dbops.worker.gateway;

import com.google.common.base.Splitter;
import com.google.protobuf.Empty;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Permission;
import dev.dbops.inventory.ClustersWorkflow;
import dev.dbops.inventory.Inventory;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Rights;
import dev.dbops.operation.Statuses;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.access.Decisions;
import dev.dbops.worker.access.Runs;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryResponse;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsResponse;
import io.temporal.api.workflowservice.v1.QueryWorkflowRequest;
import io.temporal.api.workflowservice.v1.QueryWorkflowResponse;
import io.temporal.api.workflowservice.v1.RequestCancelWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.SignalWorkflowExecutionRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gateway's calls that read, approve or cancel a run. */
record RunCalls(Runs runs, String taskQueue, Decisions decisions) {
    private static final Logger LOG = LoggerFactory.getLogger(RunCalls.class);
    /** How long to wait for new events. The API server's proxy, and any load balancer before it, must not think the call dead. */
    private static final Duration LONG_POLL = Duration.ofSeconds(20);
    /** The command line watches a run's first workflow task, to see a worker pick it up. */
    private static final int FIRST_EVENTS = 10;

    DescribeWorkflowExecutionResponse describe(Caller caller, WorkflowExecution execution) {
        DescribeWorkflowExecutionResponse run = runs.describe(execution).orElseThrow(RunCalls::notFound);
        WorkflowExecutionInfo info = run.getWorkflowExecutionInfo();
        String queue = run.getExecutionConfig().getTaskQueue().getName();
        if (!queue.equals(taskQueue) && !queue.equals(CenterRef.taskQueue(taskQueue))) {
            throw notFound(); // it belongs to another Kubernetes cluster, where this one's RBAC means nothing
        } else if (caller.requested(Origin.in(info.getMemo().getFieldsMap()))) {
            return run;
        }
        List<String> center = Splitter.on('/').splitToList(execution.getWorkflowId());
        if (!queue.equals(taskQueue) && center.size() == 3 && center.get(0).equals(queue)) {
            caller.require(StartCalls.onCenter("get", new CenterRef(center.get(1), center.get(2))));
        } else if (RunScope.isFleet(info) || Statuses.of(info).isPresent()) {
            RunScope.of(runs, info).requireVisibleTo(caller);
        } else {
            throw notFound();
        }
        return run;
    }

    /** Returns only the events that make up a status. The others hold what activities saw, for which reading Operations is not enough. */
    GetWorkflowExecutionHistoryResponse history(Caller caller, GetWorkflowExecutionHistoryRequest request) {
        WorkflowExecutionInfo run = describe(caller, request.getExecution()).getWorkflowExecutionInfo();
        GetWorkflowExecutionHistoryRequest.Builder next = request.toBuilder().setNamespace(runs.namespace());
        Deadline deadline = Deadline.after(LONG_POLL.toMillis(), TimeUnit.MILLISECONDS);
        while (true) {
            GetWorkflowExecutionHistoryResponse page;
            try {
                page = runs.service().withDeadline(deadline).getWorkflowExecutionHistory(next.build());
            } catch (StatusRuntimeException failure) {
                if (failure.getStatus().getCode() != Status.Code.DEADLINE_EXCEEDED || !request.getWaitNewEvent()) {
                    throw failure;
                }
                return GetWorkflowExecutionHistoryResponse.newBuilder()
                        .setNextPageToken(next.getNextPageToken())
                        .build();
            }
            List<HistoryEvent> events = page.getHistory().getEventsList().stream()
                    .filter(RunCalls::isShown)
                    .map(event -> run.getType().getName().equals(ClustersWorkflow.TYPE)
                            ? withVisibleClusters(caller, event)
                            : event)
                    .toList();
            if (!events.isEmpty()
                    || page.getHistory().getEventsCount() == 0
                    || page.getNextPageToken().isEmpty()) {
                return GetWorkflowExecutionHistoryResponse.newBuilder()
                        .setHistory(History.newBuilder().addAllEvents(events))
                        .setNextPageToken(page.getNextPageToken())
                        .build();
            }
            next.setNextPageToken(page.getNextPageToken());
        }
    }

    ListWorkflowExecutionsResponse list(Caller caller, ListWorkflowExecutionsRequest request) {
        ListWorkflowExecutionsResponse page = runs.service()
                .listWorkflowExecutions(
                        request.toBuilder().setNamespace(runs.namespace()).build());
        Map<String, Boolean> visible = new HashMap<>();
        Predicate<String> inNamespace = namespace ->
                visible.computeIfAbsent(namespace, each -> caller.may(Permission.onOperations("list", each)));
        return page.toBuilder()
                .clearExecutions()
                .addAllExecutions(page.getExecutionsList().stream()
                        .filter(run -> run.getTaskQueue().equals(taskQueue))
                        .filter(run -> Statuses.of(run)
                                .map(OperationStatus::namespace)
                                .filter(inNamespace)
                                .isPresent())
                        .toList())
                .build();
    }

    QueryWorkflowResponse query(Caller caller, QueryWorkflowRequest request) {
        describe(caller, request.getExecution());
        if (!request.getQuery().getQueryType().equals("status")) {
            throw new Refusal("only the query 'status' can be sent through Kubernetes");
        }
        return runs.service()
                .queryWorkflow(
                        request.toBuilder().setNamespace(runs.namespace()).build());
    }

    Empty approve(Caller caller, SignalWorkflowExecutionRequest request) {
        String id = request.getWorkflowExecution().getWorkflowId();
        WorkflowExecutionInfo run = describe(caller, Runs.latest(id)).getWorkflowExecutionInfo();
        if (!request.getSignalName().equals(OperationWorkflow.APPROVE_SIGNAL)) {
            throw new Refusal("only the signal 'approve' can be sent through Kubernetes");
        } else if (RunScope.isFleet(run)) {
            RunScope fleet = RunScope.of(runs, run);
            runs.approve(
                    id,
                    decisions.approvalOfFleet(
                            caller.user(),
                            id,
                            fleet.origin().requestedBy(),
                            fleet.permissionsTo(Rights.APPROVE, caller)));
        } else {
            runs.approve(id, decisions.approval(caller.user(), Statuses.of(run).orElseThrow(RunCalls::notFound)));
        }
        LOG.info("{} approved {}", caller.user().name(), id);
        return Empty.getDefaultInstance();
    }

    Empty cancel(Caller caller, RequestCancelWorkflowExecutionRequest request) {
        String id = request.getWorkflowExecution().getWorkflowId();
        WorkflowExecutionInfo run = describe(caller, Runs.latest(id)).getWorkflowExecutionInfo();
        if (!RunScope.isFleet(run) && Statuses.of(run).isEmpty()) {
            throw notFound();
        }
        runs.cancel(
                id,
                decisions.cancellation(caller.user(), id, RunScope.of(runs, run).permissionsTo(Rights.CANCEL, caller)));
        LOG.info("{} cancelled {}", caller.user().name(), id);
        return Empty.getDefaultInstance();
    }

    private static boolean isShown(HistoryEvent event) {
        return event.hasWorkflowExecutionStartedEventAttributes()
                || event.hasWorkflowPropertiesModifiedEventAttributes()
                || Statuses.closes(event)
                || (event.getEventId() < FIRST_EVENTS
                        && (event.hasWorkflowTaskStartedEventAttributes()
                                || event.hasWorkflowTaskCompletedEventAttributes()));
    }

    /** Removes from the result of 'dbops clusters' those that the caller may not describe. */
    private static HistoryEvent withVisibleClusters(Caller caller, HistoryEvent event) {
        if (!event.hasWorkflowExecutionCompletedEventAttributes()) {
            return event;
        }
        Inventory all = Inputs.argument(
                event.getWorkflowExecutionCompletedEventAttributes().getResult(), 0, Inventory.class);
        List<Inventory.Item> visible = all.items().stream()
                .filter(item -> caller.may(Permission.onDatabase(Rights.DESCRIBE, item.namespace(), item.cluster())))
                .toList();
        HistoryEvent.Builder filtered = event.toBuilder();
        filtered.getWorkflowExecutionCompletedEventAttributesBuilder()
                .setResult(Payloads.converter()
                        .toPayloads(new Inventory(all.server(), visible, all.warnings(), all.next()))
                        .orElseThrow());
        return filtered.build();
    }

    private static StatusRuntimeException notFound() {
        return Status.NOT_FOUND.withDescription("there is no such run").asRuntimeException();
    }
}
