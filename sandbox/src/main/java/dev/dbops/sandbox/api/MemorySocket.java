package dev.dbops.sandbox.api;

import io.fabric8.kubernetes.client.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An in-memory WebSocket that delivers the events of a Kubernetes watch to the fabric8 client. */
final class MemorySocket implements WebSocket, Consumer<String> {
    /** A single thread delivers events in order, and keeps the client's callbacks from running under a store's lock. */
    private static final ExecutorService DELIVERY = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "simulated-watches");
        thread.setDaemon(true);
        return thread;
    });

    private final ApiServer server;
    private final WebSocket.Listener listener;
    private volatile boolean closed;

    private MemorySocket(ApiServer server, WebSocket.Listener listener) {
        this.server = server;
        this.listener = listener;
    }

    static WebSocket open(ApiServer server, Call call, WebSocket.Listener listener) {
        MemorySocket socket = new MemorySocket(server, listener);
        listener.onOpen(socket);
        server.watch(call, socket);
        return socket;
    }

    @Override
    public void accept(String event) {
        DELIVERY.execute(() -> {
            if (!closed) {
                listener.onMessage(this, event);
            }
        });
    }

    @Override
    public boolean sendClose(int code, @Nullable String reason) {
        // Ignore a second close, because the fabric8 client calls sendClose again from its onClose callback.
        if (closed) {
            return false;
        }
        closed = true;
        server.unwatch(this);
        DELIVERY.execute(() -> listener.onClose(this, code, reason));
        return true;
    }

    @Override
    public boolean send(ByteBuffer bytes) {
        return false;
    }

    @Override
    public long queueSize() {
        return 0;
    }

    @Override
    public void request() {}
}
