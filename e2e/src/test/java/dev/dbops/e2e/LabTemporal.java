package dev.dbops.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Temporal server that a test may kill, on a port and with a database file of its own. */
public final class LabTemporal implements AutoCloseable {
    private final int port;
    private final Path folder;
    private Process process;

    public LabTemporal() {
        try (ServerSocket free = new ServerSocket(0)) {
            port = free.getLocalPort();
            folder = Files.createTempDirectory(Shell.ROOT.resolve("e2e/target"), "temporal");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        start();
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    public void start() {
        try {
            process = new ProcessBuilder(
                            "temporal",
                            "server",
                            "start-dev",
                            "--headless",
                            "--ip",
                            "127.0.0.1",
                            "--port",
                            String.valueOf(port),
                            "--db-filename",
                            folder.resolve("temporal.db").toString(),
                            "--sqlite-pragma",
                            "journal_mode=WAL",
                            "--sqlite-pragma",
                            "synchronous=NORMAL",
                            "--dynamic-config-value",
                            "history.transferProcessorMaxPollRPS=1000")
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            folder.resolve("log").toFile()))
                    .start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Shell.eventually(() -> Shell.run(
                        "temporal", "operator", "namespace", "describe", "-n", "default", "--address", address())
                .expect(0));
    }

    /** As kill -9 does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
