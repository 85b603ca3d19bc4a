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

/** The worker's readiness probe, which checks on each call that Temporal and the Kubernetes API respond. */
final class Readiness {
    private volatile Supplier<Optional<String>> check = () -> Optional.of("waiting for Temporal");

    Optional<String> problem() {
        return check.get();
    }

    void serving(WorkflowClient temporal, Kubernetes kubernetes) {
        check = () -> whyUnreachable(temporal).or(() -> whyUnreachable(kubernetes));
    }

    void draining() {
        check = () -> Optional.of("draining");
    }

    static Optional<String> whyUnreachable(WorkflowClient temporal) {
        try {
            temporal.getWorkflowServiceStubs()
                    .blockingStub()
                    .withDeadlineAfter(4, TimeUnit.SECONDS)
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(temporal.getOptions().getNamespace())
                            .build());
            return Optional.empty();
        } catch (StatusRuntimeException unreachable) {
            // Reconnect at once; otherwise gRPC would wait up to two minutes before trying Temporal again.
            temporal.getWorkflowServiceStubs().getRawChannel().resetConnectBackoff();

            return Optional.of(
                    "Temporal at " + Connection.address(temporal) + ": " + NetworkErrors.explain(unreachable));
        }
    }

    private static Optional<String> whyUnreachable(Kubernetes kubernetes) {
        try {
            kubernetes.api().getKubernetesVersion();
            return Optional.empty();
        } catch (KubernetesClientException unreachable) {
            return Optional.of(Faults.describe(unreachable));
        }
    }
}
