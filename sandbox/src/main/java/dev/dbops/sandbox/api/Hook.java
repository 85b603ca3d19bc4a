package dev.dbops.sandbox.api;

import java.util.function.Supplier;

/**
 * Intercepts a request from dbops to the API, on the caller's thread. It may pass the request on, throw a {@link
 * Rejection}, or throw an {@link java.io.UncheckedIOException} to simulate a broken connection.
 */
@FunctionalInterface
public interface Hook {
    Reply answer(Call call, Supplier<Reply> api);
}
