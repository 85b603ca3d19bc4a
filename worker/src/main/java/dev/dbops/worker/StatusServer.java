package dev.dbops.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.dbops.failure.Refusal;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves /healthz, /readyz and /metrics. */
final class StatusServer implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("(.*):(\\d{1,5})");

    private final HttpServer server;
    // One thread per request, so that a slow readiness probe cannot delay the liveness probe.
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Readiness readiness;
    private final Metrics metrics;

    StatusServer(String address, Readiness readiness, Metrics metrics) {
        this.readiness = readiness;
        this.metrics = metrics;
        server = bind(address);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private static HttpServer bind(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            throw new Refusal("--listen takes HOST:PORT, such as 127.0.0.1:9090, or :9090 for every interface");
        }
        try {
            int port = Integer.parseInt(parts.group(2));
            String host = parts.group(1);
            return HttpServer.create(
                    host.isEmpty() ? new InetSocketAddress(port) : new InetSocketAddress(host, port), 0);
        } catch (IOException | IllegalArgumentException unusable) {
            throw new Refusal(
                    "cannot listen on " + address + " (" + unusable.getMessage() + "); choose another --listen");
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (exchange.getRequestURI().getPath()) {
                case "/healthz" -> verdict(exchange, deadlock());
                case "/readyz" -> verdict(exchange, readiness.problem());
                case "/metrics" -> send(exchange, 200, metrics.scrape());
                default -> send(exchange, 404, "try /healthz, /readyz or /metrics\n");
            }
        }
    }

    /** Returns a message if JVM threads are deadlocked. Liveness ignores Temporal and Kubernetes outages, which a restart would not fix. */
    private static Optional<String> deadlock() {
        long[] stuck = ManagementFactory.getThreadMXBean().findDeadlockedThreads();
        return stuck == null ? Optional.empty() : Optional.of(stuck.length + " threads are deadlocked");
    }

    private static void verdict(HttpExchange exchange, Optional<String> problem) throws IOException {
        send(exchange, problem.isPresent() ? 503 : 200, problem.orElse("ok") + "\n");
    }

    private static void send(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
