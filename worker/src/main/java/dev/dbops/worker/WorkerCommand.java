package dev.dbops.worker;

import dev.dbops.temporal.Connection;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** dbops worker. */
@Command(
        name = "worker",
        mixinStandardHelpOptions = true,
        description = "Carries out operations on the Kubernetes cluster of KUBECONFIG, or of its service account.",
        footer = {"", "Example:", "  TEMPORAL_ADDRESS=temporal:7233 dbops worker --task-queue production"})
final class WorkerCommand implements Callable<Integer> {
    @Mixin
    private WorkerProcess process;

    @Override
    public Integer call() throws InterruptedException {
        process.start(Connection.open(options -> {}));
        Thread.currentThread().join();
        return 0;
    }
}
