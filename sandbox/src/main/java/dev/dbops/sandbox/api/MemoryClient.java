package dev.dbops.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.StandardWebSocketBuilder;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketResponse;
import io.fabric8.kubernetes.client.http.WebSocketUpgradeResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** A fabric8 HTTP client that calls the simulated API server directly, on the caller's thread, instead of using the network. */
final class MemoryClient extends StandardHttpClient<MemoryClient, MemoryClient.Transport, MemoryClient.ClientBuilder> {
    private final ApiServer server;

    record Transport(ApiServer server) implements HttpClient.Factory {
        @Override
        public ClientBuilder newBuilder() {
            return new ClientBuilder(this);
        }
    }

    static final class ClientBuilder extends StandardHttpClientBuilder<MemoryClient, Transport, ClientBuilder> {
        ClientBuilder(Transport transport) {
            super(transport);
        }

        @Override
        public MemoryClient build() {
            return new MemoryClient(
                    this, clientFactory.server(), client == null ? new AtomicBoolean() : client.getClosed());
        }

        @Override
        protected ClientBuilder newInstance(Transport transport) {
            return new ClientBuilder(transport);
        }
    }

    private MemoryClient(ClientBuilder builder, ApiServer server, AtomicBoolean closed) {
        super(builder, closed);
        this.server = server;
    }

    @Override
    public CompletableFuture<HttpResponse<AsyncBody>> consumeBytesDirect(
            StandardHttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
        try {
            Reply reply = server.answer(request);
            return CompletableFuture.completedFuture(
                    new Response(request, reply.code(), new Body(reply.body(), consumer)));
        } catch (UncheckedIOException broken) {
            return CompletableFuture.failedFuture(broken.getCause());
        }
    }

    @Override
    public CompletableFuture<WebSocketResponse> buildWebSocketDirect(
            StandardWebSocketBuilder socket, WebSocket.Listener listener) {
        StandardHttpRequest request = socket.asHttpRequest();
        return CompletableFuture.completedFuture(Call.of(request)
                .map(call -> new WebSocketResponse(
                        new WebSocketUpgradeResponse(request, 101), MemorySocket.open(server, call, listener)))
                .orElseGet(() -> new WebSocketResponse(
                        new WebSocketUpgradeResponse(request, 404), new IOException("not found"))));
    }

    @Override
    protected void doClose() {}

    private record Response(HttpRequest request, int code, AsyncBody body) implements HttpResponse<AsyncBody> {
        @Override
        public List<String> headers(String name) {
            return List.of();
        }

        @Override
        public Map<String, List<String>> headers() {
            return Map.of();
        }

        @Override
        public Optional<HttpResponse<?>> previousResponse() {
            return Optional.empty();
        }
    }

    private record Body(
            String text, AsyncBody.Consumer<List<ByteBuffer>> reader, AtomicBoolean sent, CompletableFuture<Void> done)
            implements AsyncBody {
        Body(String text, AsyncBody.Consumer<List<ByteBuffer>> reader) {
            this(text, reader, new AtomicBoolean(), new CompletableFuture<>());
        }

        @Override
        public void consume() {
            try {
                if (!sent.getAndSet(true)) {
                    reader.consume(List.of(ByteBuffer.wrap(text.getBytes(UTF_8))), this);
                    done.complete(null);
                }
            } catch (Exception failure) {
                done.completeExceptionally(failure);
            }
        }

        @Override
        public void cancel() {
            done.cancel(false);
        }
    }
}
