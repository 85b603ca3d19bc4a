package dev.dbops.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;

/** A TCP relay that a test can cut. */
public final class Relay implements AutoCloseable {
    private final ServerSocket listener;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private volatile boolean cut;

    public Relay(InetAddress listenOn, String host, int port) {
        try {
            listener = new ServerSocket(0, 200, listenOn);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        background(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                background(() -> relay(client, host, port));
            }
            return null;
        });
    }

    public static Relay toApiServer() {
        URI server = URI.create(Lab.API.getConfiguration().getMasterUrl());
        return new Relay(InetAddress.getLoopbackAddress(), server.getHost(), server.getPort());
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The environment of a worker that reaches the API server through this relay. */
    public Map<String, String> workerEnvironment() {
        try {
            Path kubeconfig = Files.createTempFile("relay", ".kubeconfig");
            kubeconfig.toFile().deleteOnExit();
            Files.writeString(
                    kubeconfig,
                    Files.readString(Path.of(System.getenv("KUBECONFIG")))
                            .replaceAll("https://[0-9.:]+", "https://127.0.0.1:" + port())
                            .replaceAll("\"certificate-authority\":\"[^\"]*\"", "\"insecure-skip-tls-verify\":true"));
            return Map.of("KUBECONFIG", kubeconfig.toString());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Drops every connection, and each new one, until restored. */
    public void cut() {
        cut = true;
        open.forEach(socket -> background(() -> {
            socket.close();
            return null;
        }));
    }

    public void restore() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        cut();
        listener.close();
    }

    private Long relay(Socket client, String host, int port) throws IOException {
        open.add(client);
        try (client;
                Socket server = new Socket(InetAddress.getAllByName(host)[0], port)) {
            if (cut) {
                return 0L;
            }
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            background(() -> {
                try (client) {
                    return server.getInputStream().transferTo(client.getOutputStream());
                }
            });
            return client.getInputStream().transferTo(server.getOutputStream());
        } finally {
            open.remove(client);
        }
    }

    private static void background(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work)); // a broken connection just ends its thread
        thread.setDaemon(true);
        thread.start();
    }
}
