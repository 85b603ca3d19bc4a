package dev.dbops.sandbox.temporal;

import com.google.protobuf.Empty;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import dev.dbops.temporal.Payloads;
import io.temporal.api.operatorservice.v1.ListSearchAttributesResponse;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.api.testservice.v1.SleepRequest;
import io.temporal.api.testservice.v1.TestServiceGrpc;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.internal.testservice.InProcessGRPCServer;
import io.temporal.internal.testservice.TestServicesStarter;
import io.temporal.internal.testservice.TestWorkflowService;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** An in-process Temporal server that keeps its state in memory and opens no port. Tests can move its clock forward with {@link #skip}. */
public final class EmbeddedTemporal implements AutoCloseable {
    private final TestServicesStarter services = new TestServicesStarter(true, 0);
    private final InProcessGRPCServer server;
    private final WorkflowClient client;

    public EmbeddedTemporal() {
        TestWorkflowService workflows = services.getWorkflowService();
        Overrides overrides = new Overrides(workflows);
        Reads reads = new Reads(workflows);
        overrides.answer(WorkflowServiceGrpc.getGetWorkflowExecutionHistoryMethod(), reads::history);
        overrides.answer(WorkflowServiceGrpc.getListWorkflowExecutionsMethod(), reads::list);
        new ActivityReplies(workflows, reads).addTo(overrides);
        Overrides operator = new Overrides(services.getOperatorService());
        operator.answer(
                OperatorServiceGrpc.getListSearchAttributesMethod(),
                request -> ListSearchAttributesResponse.getDefaultInstance());
        server = new InProcessGRPCServer(List.of(operator, services.getTestService(), overrides));
        client = WorkflowClient.newInstance(
                WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                        .setChannel(server.getChannel())
                        .setRpcTimeout(Duration.ofMinutes(1))
                        .build()),
                WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build());
    }

    public WorkflowClient client() {
        return client;
    }

    /** Returns the time that workflows see: the real time plus any time that was skipped. */
    public Instant now() {
        Timestamp time = clock().getCurrentTime(Empty.getDefaultInstance()).getTime();
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    /**
     * Moves the clock forward for every workflow, timer by timer, while no activity is running. Beware: Temporal's test server stops
     * skipping time for good once an activity is cancelled between two attempts, as when a queued operation is cancelled.
     */
    public void skip(Duration time) {
        clock().withDeadlineAfter(1, TimeUnit.MINUTES)
                .unlockTimeSkippingWithSleep(SleepRequest.newBuilder()
                        .setDuration(Durations.fromMillis(time.toMillis()))
                        .build());
    }

    @Override
    public void close() {
        server.shutdownNow();
        services.close();
    }

    private TestServiceGrpc.TestServiceBlockingStub clock() {
        return TestServiceGrpc.newBlockingStub(server.getChannel());
    }
}
