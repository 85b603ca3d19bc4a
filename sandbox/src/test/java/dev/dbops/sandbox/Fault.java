package dev.dbops.sandbox;

import dev.dbops.sandbox.api.Call;
import dev.dbops.sandbox.api.Rejection;
import dev.dbops.sandbox.api.Reply;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/** What can befall one request. */
enum Fault {
    FAILURE_BEFORE,
    LOST_REPLY,
    CONFLICT,
    CANCELLATION,
    FORBIDDEN;

    /** Whether the operation must end just as it does without the fault. */
    boolean passes() {
        return this != CANCELLATION && this != FORBIDDEN;
    }

    Reply strike(Call call, Supplier<Reply> api, SimulatedNamespace namespace, String id) {
        switch (this) {
            case FAILURE_BEFORE -> throw Rejection.unavailable();
            case FORBIDDEN -> throw Rejection.forbidden(call);
            case LOST_REPLY -> {
                Reply unused = api.get();
                throw new UncheckedIOException(new IOException("connection reset"));
            }
            case CONFLICT -> {
                // A create can conflict too, over a ResourceQuota.
                if (call.method().equals("POST") || !namespace.touch(call)) {
                    throw Rejection.conflict(call);
                }
            }
            case CANCELLATION -> SimulatedTest.cancel(id);
        }
        return api.get();
    }
}
