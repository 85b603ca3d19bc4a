package dev.dbops.starter;

import static java.util.Objects.requireNonNull;

import dev.dbops.operation.OperationStatus;
import dev.dbops.temporal.Connection;
import dev.dbops.temporal.Payloads;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.temporal.client.WorkflowClient;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds the Temporal client in the background while the arguments are parsed. Each of the two takes about a third of a short command's run time. */
final class EarlyClient implements Supplier<WorkflowClient>, AutoCloseable {
    /** The RPC timeout, which is short enough to report an unreachable Temporal within ten seconds. */
    private static final Duration RPC_LIMIT = Duration.ofSeconds(6);

    private final CompletableFuture<WorkflowClient> client = new CompletableFuture<>();
    private volatile @Nullable EventLoopGroup network;

    EarlyClient(Consumer<WorkflowServiceStubsOptions.Builder> adjust) {
        Thread preparing = new Thread(() -> prepare(adjust), "prepare the client");
        preparing.setDaemon(true);
        preparing.start();
    }

    @Override
    public WorkflowClient get() {
        try {
            return client.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    /** Shuts Netty down. Otherwise the exiting JVM waits 300 ms for Netty's thread, which is blocked in a system call. */
    @Override
    public void close() {
        if (client.isDone() && !client.isCompletedExceptionally()) {
            client.join().getWorkflowServiceStubs().shutdownNow();
            requireNonNull(network).shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly(100);
        }
    }

    private void prepare(Consumer<WorkflowServiceStubsOptions.Builder> adjust) {
        try {
            network = new NioEventLoopGroup(1, new DefaultThreadFactory("network", true));
            client.complete(Connection.open(adjust.andThen(
                    options -> options.setChannelInitializer(channel -> ((NettyChannelBuilder) channel)
                                    .eventLoopGroup(network)
                                    .channelType(NioSocketChannel.class))
                            .setRpcTimeout(RPC_LIMIT)
                            .setSystemInfoTimeout(RPC_LIMIT)
                            .setRpcRetryOptions(RpcRetryOptions.newBuilder()
                                    .setExpiration(Duration.ofSeconds(2))
                                    .validateBuildWithDefaults()))));
            Payloads.json().readerFor(OperationStatus.class); // warms up Jackson while the first RPC is in flight
        } catch (RuntimeException | Error failure) {
            client.completeExceptionally(failure);
        }
    }
}
