package dev.dbops.worker;

import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.temporal.Connection;
import dev.dbops.worker.managementcenter.ManagementCenterOptions;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a worker, and its start and end as a process. */
final class WorkerProcess {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);

    @Option(
            names = "--task-queue",
            paramLabel = "NAME",
            defaultValue = "${env:DBOPS_TASK_QUEUE:-dbops}",
            description = "One for each Kubernetes cluster (default: DBOPS_TASK_QUEUE, else dbops).")
    private String taskQueue = Connection.DEFAULT_TASK_QUEUE;

    @Mixin
    private ManagementCenterOptions managementCenters;

    DbopsWorker start(WorkflowClient temporal) throws InterruptedException {
        Kubernetes kubernetes = Kubernetes.connect();
        awaitTemporal(temporal);
        DbopsWorker worker = new DbopsWorker(temporal, taskQueue, kubernetes);
        managementCenters.startIfAsked(worker.factory(), taskQueue, kubernetes.api());
        worker.start();
        Runtime.getRuntime().addShutdownHook(new Thread(worker::close));
        LOG.info(
                "Ready: task queue {} at {}, acting on {}",
                taskQueue,
                Connection.address(temporal),
                kubernetes.server());
        return worker;
    }

    private static void awaitTemporal(WorkflowClient temporal) throws InterruptedException {
        DescribeNamespaceRequest request = DescribeNamespaceRequest.newBuilder()
                .setNamespace(temporal.getOptions().getNamespace())
                .build();
        for (int tried = 0; ; tried++) {
            try {
                temporal.getWorkflowServiceStubs()
                        .blockingStub()
                        .withDeadlineAfter(5, TimeUnit.SECONDS)
                        .describeNamespace(request);
                return;
            } catch (StatusRuntimeException away) {
                if (tried % 30 == 0) {
                    LOG.info("Waiting for Temporal at {}: {}", Connection.address(temporal), away.getMessage());
                }
                Thread.sleep(500);
                temporal.getWorkflowServiceStubs().getRawChannel().resetConnectBackoff();
            }
        }
    }
}
