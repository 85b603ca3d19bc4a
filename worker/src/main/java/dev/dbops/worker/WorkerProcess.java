package dev.dbops.worker;

import dev.dbops.cluster.Names;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.temporal.Connection;
import dev.dbops.time.Durations;
import dev.dbops.worker.access.Runs;
import dev.dbops.worker.notify.Webhook;
import io.temporal.api.workflowservice.v1.UpdateNamespaceRequest;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags, startup and graceful shutdown that {@code dbops worker} and {@code dbops dev} share. */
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

    @Option(
            names = "--namespaces",
            paramLabel = "NAME",
            split = ",",
            description = "Serves only these Kubernetes namespaces, and refuses the rest (default: all).")
    private List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--watch",
            description = "Acts on the annotations dbops.dev/rollout: auto and dbops.dev/drain: auto.")
    private boolean watch;

    final Readiness readiness = new Readiness();

    @Option(
            names = "--retention",
            paramLabel = "TIME",
            description = "Sets how long the Temporal namespace keeps finished runs, such as 30d (default: unchanged).")
    private @Nullable String retention;

    DbopsWorker start(WorkflowClient temporal, ResourceOptions resources) throws InterruptedException {
        resources.validate();
        Optional<Duration> kept = Optional.ofNullable(retention).map(Durations::parse);
        Names.require("task queue", taskQueue);
        Optional<Webhook> webhook = Webhook.from(System.getenv());
        Kubernetes kubernetes = Kubernetes.connect(
                namespaces.stream().map(Names::requireNamespace).distinct().toList());
        awaitTemporal(temporal);
        Runs runs = new Runs(temporal);
        kept.ifPresent(time -> setRetention(runs, time));
        DbopsWorker worker = new DbopsWorker(temporal, taskQueue, kubernetes);
        managementCenters.startIfAsked(worker, taskQueue, kubernetes);
        webhook.ifPresent(worker::postTo);
        Runnable serveResources = resources.prepare(worker, runs, taskQueue, kubernetes, managementCenters.asked());
        worker.start();
        serveResources.run();
        if (watch) {
            worker.watch();
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(worker), "drain"));
        readiness.serving(temporal, kubernetes);
        LOG.info(
                "Ready: task queue {} at {}, acting on {}, in {}",
                taskQueue,
                Connection.address(temporal),
                kubernetes.server(),
                namespaces.isEmpty() ? "all namespaces" : Names.list(namespaces));
        return worker;
    }

    private void drain(DbopsWorker worker) {
        readiness.draining();
        LOG.info("Draining: taking no more work, and handing running steps to other workers");
        worker.close();
        LOG.info("Drained");
    }

    private static void awaitTemporal(WorkflowClient temporal) throws InterruptedException {
        for (int tried = 0; ; tried++) {
            Optional<String> problem = Readiness.whyUnreachable(temporal);
            if (problem.isEmpty()) {
                return;
            }
            if (tried % 30 == 0) {
                LOG.info("Waiting for {}", problem.get());
            }
            Thread.sleep(500);
        }
    }

    private static void setRetention(Runs runs, Duration time) {
        UpdateNamespaceRequest.Builder update =
                UpdateNamespaceRequest.newBuilder().setNamespace(runs.namespace());
        update.getConfigBuilder().getWorkflowExecutionRetentionTtlBuilder().setSeconds(time.toSeconds());
        runs.service().updateNamespace(update.build());
    }
}
