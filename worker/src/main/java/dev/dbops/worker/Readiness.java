package dev.dbops.worker;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.NetworkErrors;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.temporal.Connection;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Whether the worker could carry out an operation now. Temporal and Kubernetes are asked afresh each time. */
final class Readiness {
    private volatile Supplier<Optional<String>> check = () -> Optional.of("waiting for Temporal");

    Optional<String> obstacle() {
        return check.get();
    }

    void serving(WorkflowClient temporal, Kubernetes kubernetes) {
        check = () -> silenceOf(temporal).or(() -> silenceOf(kubernetes));
    }

    void draining() {
        check = () -> Optional.of("draining");
    }

    static Optional<String> silenceOf(WorkflowClient temporal) {
        try {
            temporal.getWorkflowServiceStubs()
                    .blockingStub()
                    .withDeadlineAfter(4, TimeUnit.SECONDS)
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(temporal.getOptions().getNamespace())
                            .build());
            return Optional.empty();
        } catch (StatusRuntimeException away) {
            // Left alone, gRPC would pause for up to two minutes before it tried again.
            temporal.getWorkflowServiceStubs().getRawChannel().resetConnectBackoff();

            return Optional.of("Temporal at " + Connection.address(temporal) + ": " + NetworkErrors.explain(away));
        }
    }

    private static Optional<String> silenceOf(Kubernetes kubernetes) {
        try {
            kubernetes.api().getKubernetesVersion();
            return Optional.empty();
        } catch (KubernetesClientException away) {
            return Optional.of(Faults.describe(away));
        }
    }
}
