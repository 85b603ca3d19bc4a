package dev.dbops.worker;

import dev.dbops.temporal.Connection;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Implements {@code dbops worker}, the long-running process that carries out operations. */
@Command(
        name = "worker",
        description = "Runs operations on the Kubernetes cluster of KUBECONFIG, or of its service account.",
        footer = {
            "",
            "With DBOPS_WEBHOOK_URL set, it posts there when an approval is awaited and when an operation ends.",
            "",
            "Examples:",
            "  TEMPORAL_ADDRESS=temporal:7233 dbops worker --task-queue production",
            "  dbops worker --namespaces shop,billing --listen 127.0.0.1:9090"
        })
final class WorkerCommand implements Callable<Integer> {
    @Mixin
    private WorkerProcess process;

    @Mixin
    private ResourceOptions resources;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Serves /healthz, /readyz and /metrics there (default: nowhere).")
    private @Nullable String listen;

    @Override
    public Integer call() throws InterruptedException {
        if (listen == null) {
            process.start(Connection.open(options -> {}), resources);
        } else {
            Metrics metrics = new Metrics();
            StatusServer server = new StatusServer(listen, process.readiness, metrics);
            LoggerFactory.getLogger(WorkerCommand.class).info("Health and metrics on port {}", server.port());
            metrics.addBackupsOf(
                    process.start(Connection.open(options -> options.setMetricsScope(metrics.scope)), resources)
                            .clusters());
        }
        Thread.currentThread().join();
        return 0;
    }
}
