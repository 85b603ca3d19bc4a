package dev.dbops.worker.gateway;

import static com.google.common.base.Strings.nullToEmpty;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.dbops.failure.Refusal;
import dev.dbops.resource.Protocol;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.resource.AdmissionRequest;
import dev.dbops.worker.resource.EvictionAdmission;
import dev.dbops.worker.resource.OperationAdmission;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** Serves the admission webhooks and the gateway over TLS. The API server is its only intended client, but it trusts no caller. */
public final class GatewayServer implements AutoCloseable {
    /** The kubelet's port number, which the firewalls of managed Kubernetes let the API server reach. */
    public static final int PORT = 10250;

    private static final int LARGEST_REQUEST = 8 << 20;

    private final HttpsServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** {@code tls} is a folder with tls.crt and tls.key. */
    public GatewayServer(
            Path tls, OperationAdmission operations, EvictionAdmission evictions, Logins logins, Gateway gateway) {

        try {
            server = HttpsServer.create(new InetSocketAddress(PORT), 0);
            server.setHttpsConfigurator(new HttpsConfigurator(context(tls)));
        } catch (IOException | GeneralSecurityException unusable) {
            throw new Refusal("cannot serve the admission webhook on port " + PORT + " with the certificate in " + tls
                    + ": " + unusable.getMessage());
        }
        server.setExecutor(threads);
        server.createContext("/admit", exchange -> {
            try (exchange) {
                ObjectNode answer = AdmissionRequest.answer(
                        Payloads.json().readTree(body(exchange)),
                        request -> request.kind().equals("Login") ? logins.stamp(request) : operations.review(request));
                send(exchange, "application/json", Payloads.json().writeValueAsBytes(answer));
            }
        });
        server.createContext(EvictionAdmission.PATH, exchange -> {
            try (exchange) {
                ObjectNode answer = evictions.answer(
                        exchange.getRequestURI().getPath(), Payloads.json().readTree(body(exchange)));
                send(exchange, "application/json", Payloads.json().writeValueAsBytes(answer));
            }
        });
        server.createContext(Protocol.CALLS, exchange -> {
            try (exchange) {
                String token = nullToEmpty(exchange.getRequestHeaders().getFirst(Protocol.TOKEN_HEADER));
                String method = exchange.getRequestURI().getPath().substring(Protocol.CALLS.length());
                Gateway.Reply reply = gateway.call(logins, token, method, body(exchange));
                if (reply.failed()) {
                    exchange.getResponseHeaders().set(Protocol.ERROR_HEADER, "true");
                }
                send(exchange, "application/octet-stream", reply.body().toByteArray());
            }
        });
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private static SSLContext context(Path tls) throws IOException, GeneralSecurityException {
        String key = tls.resolve("tls.key").toString();

        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                SSLUtils.keyManagers(
                        null, tls.resolve("tls.crt").toString(), null, key, "RSA", "in memory", null, null),
                null,
                null);
        return context;
    }

    private static byte[] body(HttpExchange exchange) throws IOException {
        return exchange.getRequestBody().readNBytes(LARGEST_REQUEST);
    }

    private static void send(HttpExchange exchange, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(200, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }
}
