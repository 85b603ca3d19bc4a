package dev.dbops.cluster;

import java.util.Optional;

/** What is still awaited. The caller waits, and asks again. */
public record Pending(String reason) {
    public static Optional<Pending> of(String reason) {
        return Optional.of(new Pending(reason));
    }

    @Override
    public String toString() {
        return reason;
    }
}
