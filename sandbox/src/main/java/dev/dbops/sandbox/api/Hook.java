package dev.dbops.sandbox.api;

import java.util.function.Supplier;

/**
 * Lets a test intercept a request from dbops to the simulated Kubernetes API, on the caller's thread. A hook may pass the request
 * on, throw a {@link Rejection}, or throw an {@link java.io.UncheckedIOException} to simulate a broken connection.
 */
@FunctionalInterface
public interface Hook {
    Reply answer(Call call, Supplier<Reply> api);
}
