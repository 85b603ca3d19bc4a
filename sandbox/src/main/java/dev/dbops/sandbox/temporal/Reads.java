package dev.dbops.sandbox.temporal;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import dev.dbops.time.Durations;
import io.grpc.Status;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.HistoryEventFilterType;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryResponse;
import io.temporal.api.workflowservice.v1.ListClosedWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListOpenWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsResponse;
import io.temporal.internal.testservice.TestWorkflowService;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds two calls that the command line needs and Temporal's test server lacks: long-polling a workflow history, and searching workflows. */
record Reads(TestWorkflowService service) {
    private static final Duration LONG_POLL = Duration.ofSeconds(5);
    private static final Pattern OR_UNSET = Pattern.compile("\\((.*) OR (\\w+) IS NULL\\)");
    private static final Pattern CLAUSE = Pattern.compile("(\\w+) (?:>?=|IN) \\(?('.*')\\)?");

    /** Long-polls a workflow history. Replaces the test server's version, which ignores page tokens and so loses the events between two polls. */
    GetWorkflowExecutionHistoryResponse history(GetWorkflowExecutionHistoryRequest request) {
        if (!request.getWaitNewEvent()
                || request.getHistoryEventFilterType()
                        == HistoryEventFilterType.HISTORY_EVENT_FILTER_TYPE_CLOSE_EVENT) {
            return Overrides.call(service::getWorkflowExecutionHistory, request);
        }
        int seen = request.getNextPageToken().isEmpty()
                ? 0
                : Integer.parseInt(request.getNextPageToken().toStringUtf8());
        long start = System.nanoTime();
        List<HistoryEvent> events = events(request.getNamespace(), request.getExecution());
        while (events.size() <= seen && System.nanoTime() - start < LONG_POLL.toNanos()) {
            Overrides.pause(Durations.shorter(
                    Duration.ofMillis(50).plusNanos(System.nanoTime() - start), Duration.ofMillis(500)));
            events = events(request.getNamespace(), request.getExecution());
        }
        GetWorkflowExecutionHistoryResponse.Builder page = GetWorkflowExecutionHistoryResponse.newBuilder();
        page.getHistoryBuilder().addAllEvents(events.subList(seen, events.size()));
        return page.setNextPageToken(ByteString.copyFromUtf8(String.valueOf(events.size())))
                .build();
    }

    /** Searches workflows, newest first. The query may join these with AND: A = 'x', (A = 'x' OR A IS NULL), A IN ('x', 'y') and StartTime >= 'time'. */
    ListWorkflowExecutionsResponse list(ListWorkflowExecutionsRequest request) {
        while (true) {
            try {
                return listOnce(request);
            } catch (RuntimeException failure) {
                // Temporal's test server lists without a lock, so the call can fail while a workflow is starting.
                boolean raced = failure instanceof ConcurrentModificationException
                        || Status.fromThrowable(failure).getCode() == Status.Code.NOT_FOUND;
                if (!raced) {
                    throw failure;
                }
                Overrides.pause(Duration.ofMillis(10));
            }
        }
    }

    private ListWorkflowExecutionsResponse listOnce(ListWorkflowExecutionsRequest request) {
        String namespace = request.getNamespace();
        var open = ListOpenWorkflowExecutionsRequest.newBuilder().setNamespace(namespace);
        var closed = ListClosedWorkflowExecutionsRequest.newBuilder().setNamespace(namespace);
        List<WorkflowExecutionInfo> runs = new ArrayList<>();
        runs.addAll(Overrides.call(service::listOpenWorkflowExecutions, open.build())
                .getExecutionsList());
        runs.addAll(Overrides.call(service::listClosedWorkflowExecutions, closed.build())
                .getExecutionsList());
        return ListWorkflowExecutionsResponse.newBuilder()
                .addAllExecutions(runs.stream()
                        .map(WorkflowExecutionInfo::getExecution)
                        .distinct()
                        .map(run -> describe(namespace, run).getWorkflowExecutionInfo())
                        .filter(run -> Pattern.compile(" AND ")
                                .splitAsStream(request.getQuery())
                                .allMatch(clause -> matches(clause, run)))
                        .sorted(Comparator.comparing(
                                WorkflowExecutionInfo::getStartTime,
                                Timestamps.comparator().reversed()))
                        .toList())
                .build();
    }

    List<HistoryEvent> events(String namespace, WorkflowExecution run) {
        var request = GetWorkflowExecutionHistoryRequest.newBuilder()
                .setNamespace(namespace)
                .setExecution(run);
        var response = Overrides.call(service::getWorkflowExecutionHistory, request.build());
        return response.getHistory().getEventsList();
    }

    DescribeWorkflowExecutionResponse describe(String namespace, WorkflowExecution run) {
        var request = DescribeWorkflowExecutionRequest.newBuilder()
                .setNamespace(namespace)
                .setExecution(run);
        return Overrides.call(service::describeWorkflowExecution, request.build());
    }

    private static boolean matches(String text, WorkflowExecutionInfo run) {
        Matcher either = OR_UNSET.matcher(text);
        if (either.matches()) {
            return !run.getSearchAttributes().containsIndexedFields(either.group(2)) || matches(either.group(1), run);
        }
        Matcher clause = CLAUSE.matcher(text);
        if (!clause.matches()) {
            throw Status.UNIMPLEMENTED
                    .withDescription("the embedded Temporal cannot search for " + text)
                    .asRuntimeException();
        }
        if (clause.group(1).equals("StartTime")) {
            return Timestamps.toMillis(run.getStartTime())
                    >= Instant.parse(clause.group(2).replace("'", "")).toEpochMilli();
        }
        String value =
                switch (clause.group(1)) {
                    case "TaskQueue" -> run.getTaskQueue();
                    case "WorkflowType" -> run.getType().getName();
                    case "ExecutionStatus" -> run.getStatus().name().replaceAll("WORKFLOW_EXECUTION_STATUS|_", "");
                    default ->
                        run.getSearchAttributes()
                                .getIndexedFieldsOrDefault(clause.group(1), Payload.getDefaultInstance())
                                .getData()
                                .toStringUtf8()
                                .replace("\"", "");
                };
        return clause.group(2).toUpperCase(Locale.ROOT).contains("'" + value.toUpperCase(Locale.ROOT) + "'");
    }
}
