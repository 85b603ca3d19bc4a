package dev.dbops.starter.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.hash.Hashing;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Origin;
import dev.dbops.operation.PlanKeys;
import dev.dbops.resource.OperationSpec;
import dev.dbops.resource.Protocol;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.common.interceptors.WorkflowClientCallsInterceptor;
import io.temporal.common.interceptors.WorkflowClientCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowClientInterceptorBase;
import io.temporal.serviceclient.WorkflowServiceStubs;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Turns the start of an operation's workflow into the creation of an Operation resource, so that the API server's audit log names the user. */
final class OperationCreator extends WorkflowClientInterceptorBase {
    /** A little longer than the request's own pickUpWithin, after which a worker refuses it. */
    private static final Duration START_LIMIT = Duration.ofSeconds(22);

    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private final ApiServer api;
    private final String taskQueue;
    private final WorkflowServiceStubs service;

    OperationCreator(ApiServer api, String taskQueue, WorkflowServiceStubs service) {
        this.api = api;
        this.taskQueue = taskQueue;
        this.service = service;
    }

    @Override
    public WorkflowClientCallsInterceptor workflowClientCallsInterceptor(WorkflowClientCallsInterceptor next) {
        return new WorkflowClientCallsInterceptorBase(next) {
            @Override
            public WorkflowStartOutput start(WorkflowStartInput input) {
                if (!(input.getArguments()[0] instanceof OperationRequest request)
                        || request.options().dryRun()) {
                    return super.start(input);
                }
                WorkflowExecution run = WorkflowExecution.newBuilder()
                        .setWorkflowId(input.getWorkflowId())
                        .build();
                if (exists(run)
                        || !create(
                                request,
                                input.getWorkflowId(),
                                input.getOptions().getMemo(),
                                run)) {
                    throw new WorkflowExecutionAlreadyStarted(run, input.getWorkflowType(), null);
                }
                return new WorkflowStartOutput(run);
            }
        };
    }

    /** Returns the id if it is a valid name for a resource, and otherwise a valid name that only this id has. */
    static String nameOf(String id) {
        if (id.matches("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")) {
            return id;
        }
        return id.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-") + "-"
                + Hashing.sha256().hashString(id, UTF_8).toString().substring(0, 10);
    }

    /** Creates the resource, and waits until its workflow exists. Returns false if someone else has just created it. */
    private boolean create(OperationRequest request, String id, Map<String, Object> memo, WorkflowExecution run) {
        String manifest = memo.values().stream()
                .filter(Origin.class::isInstance)
                .map(Origin.class::cast)
                .findFirst()
                .orElse(Origin.UNKNOWN)
                .manifest();
        var commandLine =
                new OperationSpec.CommandLine(id, taskQueue, (PlanKeys) memo.get(PlanKeys.CONFIRMED), manifest, null);
        ObjectNode object = Payloads.json()
                .createObjectNode()
                .put("apiVersion", Protocol.API_VERSION)
                .put("kind", "Operation");
        object.putObject("metadata").put("name", nameOf(id));
        object.set("spec", new OperationSpec(request, commandLine).json());

        String path = "/apis/" + Protocol.API_VERSION + "/namespaces/"
                + request.target().namespace() + "/operations";
        ApiServer.Response created = api.create(path, object);
        if (created.code() >= 500 || created.code() == 429 || created.code() == 401) {
            throw new Unreachable("Kubernetes did not create the Operation: " + created.message());
        } else if (!created.ok() && created.code() != 409) {
            throw new Refusal(created.message());
        }
        awaitRun(run, path + "/" + nameOf(id), created.ok());
        return created.ok();
    }

    private void awaitRun(WorkflowExecution run, String resource, boolean ours) {
        Stopwatch waited = Stopwatch.createStarted();
        for (Duration pause = Duration.ofMillis(20);
                waited.elapsed().compareTo(START_LIMIT) < 0;
                pause = Durations.shorter(pause.multipliedBy(2), LONGEST_PAUSE)) {
            LockSupport.parkNanos(pause.toNanos());
            try {
                if (hasStarted(run, resource, ours)) {
                    return;
                }
            } catch (StatusRuntimeException | Unreachable workerRestarts) {
                // The Operation is stored, so the worker starts it if it is back in time.
            }
        }
        throw new Unreachable("the Operation " + nameOf(run.getWorkflowId())
                + " was created, but no worker has reported on it. If it has not started by now,"
                + " it will be refused; see 'kubectl get operations'");
    }

    private boolean hasStarted(WorkflowExecution run, String resource, boolean ours) {
        if (exists(run)) {
            return true;
        }
        JsonNode status = api.get(resource).json().path("status");
        if (status.hasNonNull("finishedAt") && !exists(run)) {
            String id = run.getWorkflowId();
            throw new Refusal(
                    ours
                            ? status.path("message").asText()
                            : "the id " + id + " already belongs to another request; see 'kubectl get operation "
                                    + nameOf(id) + "', or choose a new id");
        }
        return false;
    }

    private boolean exists(WorkflowExecution run) {
        try {
            service.blockingStub()
                    .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                            .setExecution(run)
                            .build());
            return true;
        } catch (StatusRuntimeException failure) {
            if (Unreachable.hasCode(failure, Status.Code.NOT_FOUND)) {
                return false;
            }
            throw failure;
        }
    }
}
