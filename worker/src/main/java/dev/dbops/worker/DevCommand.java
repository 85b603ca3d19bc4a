package dev.dbops.worker;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.temporal.Connection;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Implements {@code dbops dev}, which runs a local Temporal server and a worker. */
@Command(
        name = "dev",
        description =
                "Runs a local Temporal that keeps its data, and a worker against the current kubeconfig. Needs the temporal program.",
        footer = {"", "Example:", "  dbops dev --port 7300 --ui-port 8300"})
final class DevCommand implements Callable<Integer> {
    private static final String LOOPBACK = "127.0.0.1";

    @Mixin
    private WorkerProcess process;

    @Option(names = "--port", paramLabel = "PORT", description = "Temporal's port (default: 7233).")
    private int port = 7233;

    @Option(names = "--ui-port", paramLabel = "PORT", description = "The web UI's port (default: 8233).")
    private int uiPort = 8233;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where Temporal's data and log are kept (default: ~/.local/state/dbops).")
    private Path data = Path.of(System.getProperty("user.home"), ".local", "state", "dbops");

    @Override
    public Integer call() throws IOException, InterruptedException {
        requireFree(port, "--port");
        requireFree(uiPort, "--ui-port");
        Path log = Files.createDirectories(data).resolve("temporal.log");
        Process temporal = startTemporal(log);
        Runtime.getRuntime().addShutdownHook(new Thread(temporal::destroy));
        // Ignore TEMPORAL_ADDRESS, which may point to a production Temporal server.
        WorkflowClient client = Connection.local(LOOPBACK + ":" + port);
        CompletableFuture<?> started = CompletableFuture.runAsync(() -> startWorker(client));
        CompletableFuture.anyOf(started, temporal.onExit()).join();
        temporal.waitFor();
        throw new PermanentFailure("Temporal has stopped; see " + log);
    }

    private void startWorker(WorkflowClient client) {
        try {
            process.start(client, new ResourceOptions());
        } catch (InterruptedException interrupted) {
            throw Faults.stopping(interrupted);
        }
        System.out.println("Web UI: http://" + LOOPBACK + ":" + uiPort);
        System.out.println(
                "In another terminal: TEMPORAL_ADDRESS=" + LOOPBACK + ":" + port + " dbops describe CLUSTER");
    }

    private Process startTemporal(Path log) {
        List<String> command = new ArrayList<>(List.of("temporal", "server", "start-dev", "--ip", LOOPBACK));
        command.addAll(List.of("--port", String.valueOf(port), "--ui-port", String.valueOf(uiPort)));
        command.addAll(List.of("--db-filename", data.resolve("temporal.db").toString()));
        command.addAll(List.of("--sqlite-pragma", "journal_mode=WAL"));
        // Without this setting, the dev server's single history shard polls for tasks only 20 times a second.
        command.addAll(List.of("--dynamic-config-value", "history.transferProcessorMaxPollRPS=1000"));
        try {
            return new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException missing) {
            throw new Refusal(
                    "the temporal program is not on the PATH; install it (https://docs.temporal.io/cli), or run 'dbops worker' against an existing Temporal server");
        }
    }

    private static void requireFree(int port, String flag) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException | IllegalArgumentException taken) {
            throw new Refusal("port " + port + " cannot be used; choose another with " + flag
                    + ", or run 'dbops worker' if Temporal is already listening on that port");
        }
    }
}
