package dev.dbops.starter.client;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Phase;
import dev.dbops.operation.SearchAttributes;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.StatusPage;
import dev.dbops.operation.Target;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsResponse;
import io.temporal.client.WorkflowNotFoundException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Operations in Temporal. Reading one needs no worker. */
public record Operations(Temporal temporal) {
    /** Covers a command line that dies before it can withdraw its request. */
    private static final Duration PICK_UP_WITHIN = Duration.ofSeconds(20);

    /** Starts the operation, or attaches to the same one, and returns its id once a worker has it. */
    public String submit(OperationRequest request, String id) {
        Target target = request.target();
        OperationStatus submitted = OperationStatus.submitted(
                id,
                request.type(),
                target.namespace(),
                target.cluster(),
                request.options().dryRun(),
                Instant.now());
        temporal.startOnce(
                request.type().workflowType(),
                id,
                request.with(target, request.options().withPickUpWithin(PICK_UP_WITHIN)),
                (request.options().dryRun() ? "dry run: " : "") + StatusPage.escape(request.summary()),
                StatusMemo.entries(submitted));
        return id;
    }

    /** The plan, or the refusal. */
    public OperationStatus rehearse(OperationRequest request) {
        String id = Temporal.newId(
                "plan-" + request.type().verb() + "-" + request.target().cluster());
        return follow(
                submit(request.with(request.target(), request.options().withDryRun(true)), id),
                status -> {},
                status -> false);
    }

    public Optional<OperationStatus> find(String id) {
        return temporal.describe(id)
                .flatMap(run -> Statuses.of(run.getWorkflowExecutionInfo())
                        .map(status ->
                                status.phase().ended() ? status : Follower.noting(status, Statuses.waitingFor(run))));
    }

    public OperationStatus status(String id) {
        return find(id).orElseThrow(() -> new Refusal("there is no operation " + id + "; see 'dbops list'"));
    }

    /** Reports each change, from the first, until the operation ends or there is enough. */
    public OperationStatus follow(String id, Consumer<OperationStatus> onChange, Predicate<OperationStatus> enough) {
        return new Follower(temporal, status(id), onChange).until(enough);
    }

    public OperationStatus cancel(String id) {
        OperationStatus status = status(id);
        try {
            if (!status.phase().ended()) {
                temporal.client().newUntypedWorkflowStub(id).cancel();
                return status;
            }
        } catch (WorkflowNotFoundException justEnded) {
            status = status(id);
        }
        if (status.phase() != Phase.CANCELLED) {
            throw new Refusal(id + " has already ended: " + status.phase());
        }
        return status;
    }

    /** The newest first, without dry runs. */
    public List<OperationStatus> list(Optional<String> namespace, Optional<String> cluster, int limit) {
        String types = Arrays.stream(OperationType.values())
                .map(type -> "'" + type.workflowType() + "'")
                .collect(joining(", "));
        String all = "TaskQueue = '" + temporal.taskQueue() + "' AND WorkflowType IN (" + types + ")";
        Predicate<OperationStatus> wanted = status -> !status.dryRun()
                && namespace.map(status.namespace()::equals).orElse(true)
                && cluster.map(status.cluster()::equals).orElse(true);
        try {
            return search(
                    all
                            + namespace
                                    .map(name -> " AND " + SearchAttributes.NAMESPACE.getName() + " = '" + name + "'")
                                    .orElse("")
                            + cluster.map(name -> " AND " + SearchAttributes.CLUSTER.getName() + " = '" + name + "'")
                                    .orElse(""),
                    wanted,
                    limit);
        } catch (StatusRuntimeException failure) {
            if (!Unreachable.hasCode(failure, Status.Code.INVALID_ARGUMENT)) {
                throw failure;
            }
            return search(all, wanted, limit); // the search attributes are not registered
        }
    }

    private List<OperationStatus> search(String query, Predicate<OperationStatus> wanted, int limit) {
        List<OperationStatus> found = new ArrayList<>();
        ByteString token = ByteString.EMPTY;
        do {
            ListWorkflowExecutionsResponse page = temporal.service()
                    .listWorkflowExecutions(ListWorkflowExecutionsRequest.newBuilder()
                            .setNamespace(temporal.namespace())
                            .setQuery(query)
                            .setPageSize(100)
                            .setNextPageToken(token)
                            .build());
            page.getExecutionsList().stream()
                    .flatMap(run -> Statuses.of(run).stream())
                    .filter(wanted)
                    .forEach(found::add);
            token = page.getNextPageToken();
        } while (!token.isEmpty() && found.size() < limit);
        return found.stream()
                .limit(limit)
                .sorted(Comparator.comparing(OperationStatus::createdAt).reversed())
                .toList();
    }
}
