package dev.dbops.sandbox.api;

import java.util.function.Supplier;

/**
 * Stands between dbops and the API, on the thread that made the request. It may pass the request on, throw a {@link
 * Rejection}, or throw an {@link java.io.UncheckedIOException} to break the connection.
 */
@FunctionalInterface
public interface Hook {
    Reply answer(Call call, Supplier<Reply> api);
}
