package dev.dbops.worker.gateway;

import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.dbops.attempt.Faults;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.User;
import dev.dbops.resource.Protocol.CallError;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.access.Authorizer;
import dev.dbops.worker.access.Decisions;
import dev.dbops.worker.access.RunSignatures;
import dev.dbops.worker.access.Runs;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.CreateScheduleRequest;
import io.temporal.api.workflowservice.v1.DeleteScheduleRequest;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeScheduleRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.ListSchedulesRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.PatchScheduleRequest;
import io.temporal.api.workflowservice.v1.QueryWorkflowRequest;
import io.temporal.api.workflowservice.v1.RequestCancelWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.SignalWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionRequest;
import io.temporal.common.converter.DataConverterException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves the Temporal calls that the command line makes, each only as far as the user's RBAC permissions allow. Every other call is refused.
 * A request that changes something is built anew from its checked parts, so no option of Temporal's passes through unseen.
 */
public final class Gateway {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

    private final Runs runs;
    private final Authorizer authorizer;
    private final List<String> served;
    private final RunCalls runCalls;
    private final StartCalls startCalls;
    private final ScheduleCalls scheduleCalls;

    public Gateway(Runs runs, String taskQueue, List<String> served, Decisions decisions, boolean managementCenters) {
        RunSignatures signatures = new RunSignatures(decisions.signer());
        this.runs = runs;
        this.authorizer = decisions.authorizer();
        this.served = served;
        this.runCalls = new RunCalls(runs, taskQueue, decisions);
        this.startCalls = new StartCalls(runs, taskQueue, signatures, managementCenters);
        this.scheduleCalls = new ScheduleCalls(runs, taskQueue, signatures);
    }

    /** The response to one call: Temporal's message, or else a {@link CallError} in JSON. */
    public record Reply(ByteString body, boolean failed) {
        static Reply of(RuntimeException failure) {
            return new Reply(
                    ByteString.copyFromUtf8(
                            Payloads.json().valueToTree(CallError.of(failure)).toString()),
                    true);
        }
    }

    /** Serves a call for the holder of a Login's token. */
    public Reply call(Logins logins, String token, String method, byte[] request) {
        try {
            return logins.userOf(token)
                    .map(user -> call(user, method, request))
                    .orElseGet(() -> Reply.of(Status.UNAUTHENTICATED
                            .withDescription("the Login has expired")
                            .asRuntimeException()));
        } catch (KubernetesClientException failure) {
            return unchecked(failure);
        }
    }

    public Reply call(User user, String method, byte[] request) {
        try {
            return new Reply(
                    dispatch(new Caller(user, authorizer, served), method, request)
                            .toByteString(),
                    false);
        } catch (InvalidProtocolBufferException | DataConverterException unreadable) {
            return Reply.of(
                    new Refusal("the worker cannot read this request; use the same release of the dbops command"));
        } catch (KubernetesClientException failure) {
            return unchecked(failure);
        } catch (RuntimeException failure) {
            if (!(failure instanceof StatusRuntimeException) && !Failures.isRefusal(failure)) {
                LOG.warn("The call {} failed", method, failure);
            }
            return Reply.of(failure);
        }
    }

    private Message dispatch(Caller caller, String method, byte[] request) throws InvalidProtocolBufferException {
        return switch (method) {
            case "DescribeNamespace" -> {
                runs.service()
                        .describeNamespace(DescribeNamespaceRequest.newBuilder()
                                .setNamespace(runs.namespace())
                                .build());
                yield Empty.getDefaultInstance();
            }
            case "StartWorkflowExecution" -> startCalls.start(caller, StartWorkflowExecutionRequest.parseFrom(request));
            case "DescribeWorkflowExecution" ->
                runCalls.describe(
                        caller,
                        DescribeWorkflowExecutionRequest.parseFrom(request).getExecution());
            case "GetWorkflowExecutionHistory" ->
                runCalls.history(caller, GetWorkflowExecutionHistoryRequest.parseFrom(request));
            case "ListWorkflowExecutions" -> runCalls.list(caller, ListWorkflowExecutionsRequest.parseFrom(request));
            case "QueryWorkflow" -> runCalls.query(caller, QueryWorkflowRequest.parseFrom(request));
            case "SignalWorkflowExecution" ->
                runCalls.approve(caller, SignalWorkflowExecutionRequest.parseFrom(request));
            case "RequestCancelWorkflowExecution" ->
                runCalls.cancel(caller, RequestCancelWorkflowExecutionRequest.parseFrom(request));
            // The command line withdraws a run that no worker has picked up. This worker is alive, so it should keep
            // waiting, as NOT_FOUND makes it.
            case "TerminateWorkflowExecution" -> throw Status.NOT_FOUND.asRuntimeException();
            case "CreateSchedule" -> scheduleCalls.create(caller, CreateScheduleRequest.parseFrom(request));
            case "DescribeSchedule" ->
                scheduleCalls.describe(
                        caller, DescribeScheduleRequest.parseFrom(request).getScheduleId());
            case "ListSchedules" -> scheduleCalls.list(caller, ListSchedulesRequest.parseFrom(request));
            case "PatchSchedule" -> scheduleCalls.pauseOrResume(caller, PatchScheduleRequest.parseFrom(request));
            case "DeleteSchedule" ->
                scheduleCalls.delete(
                        caller, DeleteScheduleRequest.parseFrom(request).getScheduleId());
            default -> throw new Refusal("this call to Temporal cannot be made through Kubernetes");
        };
    }

    private static Reply unchecked(KubernetesClientException failure) {
        return Reply.of(Status.UNAVAILABLE
                .withDescription("the worker could not check your permissions: " + Faults.describe(failure))
                .asRuntimeException());
    }
}
