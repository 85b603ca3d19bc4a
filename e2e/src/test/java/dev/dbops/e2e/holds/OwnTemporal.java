package dev.dbops.e2e.holds;

import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;

/** A Temporal development server that a test may kill, with a database file that outlives it. */
final class OwnTemporal implements AutoCloseable {
    private final Path directory;
    private final int port;
    private Process process;

    OwnTemporal(Path directory) throws IOException {
        this.directory = directory;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        start();
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    void start() throws IOException {
        String command = "temporal server start-dev --headless --ip 127.0.0.1 --db-filename temporal.db --port " + port;
        process = new ProcessBuilder(command.split(" "))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("temporal.log").toFile())
                .start();
        Shell.eventually(() -> Shell.run(
                        "temporal", "operator", "namespace", "describe", "-n", "default", "--address", address())
                .expect(0));
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
