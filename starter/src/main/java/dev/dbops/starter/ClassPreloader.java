package dev.dbops.starter;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.StepStatus;
import dev.dbops.starter.command.Environment;
import dev.dbops.temporal.Connection;
import dev.dbops.temporal.Payloads;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.temporal.api.common.v1.Memo;
import io.temporal.api.history.v1.History;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.GetSystemInfoRequest;
import io.temporal.api.workflowservice.v1.GetSystemInfoResponse;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryResponse;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;

/** Runs a few commands against a fake Temporal and a fake Kubernetes, so that the JVM can save their classes in a class data sharing archive for faster startup. */
public final class ClassPreloader {
    private ClassPreloader() {}

    public static void main(String[] args) throws IOException {
        runCommands(new PrintWriter(Writer.nullWriter()));
        System.exit(0);
    }

    static void runCommands(PrintWriter out) throws IOException {
        Server server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(new OneOperation())
                .build()
                .start();
        String address = "localhost:" + server.getPort();
        try (EarlyClient early = new EarlyClient(options -> options.setTarget(address))) {
            early.get(); // make no RPC: this client has the user's real credentials, but points at the fake server
        } catch (Refusal unreadableSettings) {
            // The user's Temporal settings are invalid. Carry on: the JVM's class data sharing archive will only lack a
            // few classes.
        }
        Environment environment = new Environment(
                InputStream.nullInputStream(), out, out, false, System.getenv(), () -> Connection.local(address));
        Main.run(environment, "switchover", "pg", "--timeout", "1m");
        Main.run(environment, "status", "id");
        Main.run(environment, "status", "id", "-o", "json");
        server.shutdownNow();
        KubernetesPreloader.runCommand(out, OneOperation.description(), OneOperation.history());
    }

    /** A fake Temporal service with one finished operation. */
    private static final class OneOperation extends WorkflowServiceGrpc.WorkflowServiceImplBase {
        static final OperationStatus STATUS = OperationStatus.submitted(
                        "id", OperationType.STOP, "default", "pg", false, Instant.EPOCH)
                .withSteps(List.of(
                        new StepStatus("step", StepStatus.State.SUCCEED, "done", Instant.EPOCH, Instant.EPOCH, null)))
                .endedWithoutRunning(Phase.SUCCEED, "done", false, Instant.EPOCH);

        @Override
        public void getSystemInfo(GetSystemInfoRequest request, StreamObserver<GetSystemInfoResponse> reply) {
            send(reply, GetSystemInfoResponse.getDefaultInstance());
        }

        @Override
        public void describeWorkflowExecution(
                DescribeWorkflowExecutionRequest request, StreamObserver<DescribeWorkflowExecutionResponse> reply) {
            send(reply, description());
        }

        static DescribeWorkflowExecutionResponse description() {
            DescribeWorkflowExecutionResponse.Builder answer = DescribeWorkflowExecutionResponse.newBuilder();
            WorkflowExecutionInfo.Builder run = answer.getWorkflowExecutionInfoBuilder();
            run.getTypeBuilder().setName(STATUS.type().workflowType());
            run.setMemo(memo());
            return answer.build();
        }

        @Override
        public void startWorkflowExecution(
                StartWorkflowExecutionRequest request, StreamObserver<StartWorkflowExecutionResponse> reply) {
            send(reply, StartWorkflowExecutionResponse.getDefaultInstance());
        }

        @Override
        public void getWorkflowExecutionHistory(
                GetWorkflowExecutionHistoryRequest request, StreamObserver<GetWorkflowExecutionHistoryResponse> reply) {
            send(reply, history());
        }

        static GetWorkflowExecutionHistoryResponse history() {
            GetWorkflowExecutionHistoryResponse.Builder answer = GetWorkflowExecutionHistoryResponse.newBuilder();
            History.Builder history = answer.getHistoryBuilder();
            history.addEventsBuilder()
                    .getWorkflowPropertiesModifiedEventAttributesBuilder()
                    .setUpsertedMemo(memo());
            history.addEventsBuilder().getWorkflowExecutionCompletedEventAttributesBuilder();
            return answer.build();
        }

        private static Memo memo() {
            Memo.Builder memo = Memo.newBuilder();
            StatusMemo.entries(STATUS)
                    .forEach((key, value) -> memo.putFields(
                            key, Payloads.converter().toPayload(value).orElseThrow()));
            return memo.build();
        }

        private static <T> void send(StreamObserver<T> reply, T answer) {
            reply.onNext(answer);
            reply.onCompleted();
        }
    }
}
