package dev.dbops.sandbox.temporal;

import io.grpc.BindableService;
import io.grpc.Context;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Wraps a gRPC service, so that some of its methods can be replaced. */
final class Overrides implements BindableService {
    private final Map<String, ServerMethodDefinition<?, ?>> methods = new HashMap<>();

    private final String name;

    Overrides(BindableService service) {
        name = service.bindService().getServiceDescriptor().getName();
        service.bindService()
                .getMethods()
                .forEach(method -> methods.put(method.getMethodDescriptor().getFullMethodName(), method));
    }

    /** Calls a gRPC service method directly in this process, and waits for its response. */
    static <Q, A> A call(BiConsumer<Q, StreamObserver<A>> method, Q request) {
        CompletableFuture<A> answer = new CompletableFuture<>();
        method.accept(request, new StreamObserver<>() {
            @Override
            public void onNext(A value) {
                answer.complete(value);
            }

            @Override
            public void onError(Throwable failure) {
                answer.completeExceptionally(failure);
            }

            @Override
            public void onCompleted() {}
        });
        try {
            return answer.join();
        } catch (CompletionException failure) {
            throw Status.fromThrowable(failure).asRuntimeException(Status.trailersFromThrowable(failure));
        }
    }

    /** Sleeps between the checks of a long poll. Throws if the gRPC client has cancelled the call. */
    static void pause(Duration time) {
        if (Context.current().isCancelled()) {
            throw Status.CANCELLED.asRuntimeException();
        }
        LockSupport.parkNanos(time.toNanos());
    }

    <Q, A> void answer(MethodDescriptor<Q, A> method, Function<Q, A> answer) {
        ServerCalls.UnaryMethod<Q, A> handler = (request, caller) -> {
            try {
                caller.onNext(answer.apply(request));
                caller.onCompleted();
            } catch (StatusRuntimeException failure) {
                caller.onError(failure);
            }
        };
        methods.put(
                method.getFullMethodName(), ServerMethodDefinition.create(method, ServerCalls.asyncUnaryCall(handler)));
    }

    @Override
    public ServerServiceDefinition bindService() {
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(name);
        methods.values().forEach(service::addMethod);
        return service.build();
    }
}
