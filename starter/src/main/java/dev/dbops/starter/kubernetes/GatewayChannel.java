package dev.dbops.starter.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.MessageLite;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A gRPC channel that hands each call to a function, which is enough because all of Temporal's calls have one request and one response. */
public final class GatewayChannel extends ManagedChannel {
    private final Transport transport;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("gateway-call")
            .setDaemon(true)
            .build());

    /** Sends a serialised request, and returns the serialised response or throws a StatusRuntimeException. */
    public interface Transport {
        byte[] call(String method, byte[] request);
    }

    public GatewayChannel(Transport transport) {
        this.transport = transport;
    }

    @Override
    public <Q, R> ClientCall<Q, R> newCall(MethodDescriptor<Q, R> method, CallOptions options) {
        return new Call<>(method, requireNonNullElse(options.getExecutor(), Runnable::run));
    }

    private final class Call<Q, R> extends ClientCall<Q, R> {
        private final MethodDescriptor<Q, R> method;
        /** A blocking call wakes only when its listener runs on this executor. */
        private final Executor callbacks;

        private final CompletableFuture<R> response = new CompletableFuture<>();

        Call(MethodDescriptor<Q, R> method, Executor callbacks) {
            this.method = method;
            this.callbacks = callbacks;
        }

        @Override
        public void start(Listener<R> listener, Metadata headers) {
            var unused = response.whenCompleteAsync(
                    (message, failure) -> {
                        if (failure != null) {
                            listener.onClose(
                                    Status.fromThrowable(failure),
                                    requireNonNullElseGet(Status.trailersFromThrowable(failure), Metadata::new));
                            return;
                        }
                        listener.onHeaders(new Metadata());
                        listener.onMessage(message);
                        listener.onClose(Status.OK, new Metadata());
                    },
                    callbacks);
        }

        @Override
        public void sendMessage(Q request) {
            String name = requireNonNull(method.getBareMethodName());
            // The SDK asks for the server's capabilities first. The command line needs none of them, so that round trip
            // is saved.
            var unused = response.completeAsync(
                    () -> method.parseResponse(new ByteArrayInputStream(
                            name.equals("GetSystemInfo")
                                    ? new byte[0]
                                    : transport.call(name, ((MessageLite) request).toByteArray()))),
                    threads);
        }

        @Override
        public void cancel(@Nullable String message, @Nullable Throwable cause) {
            response.completeExceptionally(
                    Status.CANCELLED.withDescription(message).withCause(cause).asRuntimeException());
        }

        @Override
        public void request(int messages) {}

        @Override
        public void halfClose() {}
    }

    @Override
    public String authority() {
        return "kubernetes";
    }

    @Override
    public ManagedChannel shutdown() {
        threads.shutdown();
        return this;
    }

    @Override
    public ManagedChannel shutdownNow() {
        threads.shutdownNow();
        return this;
    }

    @Override
    public boolean isShutdown() {
        return threads.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return threads.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return threads.awaitTermination(timeout, unit);
    }
}
