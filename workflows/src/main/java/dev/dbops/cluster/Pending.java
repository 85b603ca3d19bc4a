package dev.dbops.cluster;

import java.util.Optional;

/** The reason that an action cannot proceed yet. The caller should wait and check again. */
public record Pending(String reason) {
    public static Optional<Pending> of(String reason) {
        return Optional.of(new Pending(reason));
    }

    @Override
    public String toString() {
        return reason;
    }
}
