package dev.dbops.cluster;

import java.util.Optional;

/** The reason that an action is impossible. Waiting will not help, so the caller should refuse the operation. */
public record Obstacle(String reason) {
    public static Optional<Obstacle> of(String reason) {
        return Optional.of(new Obstacle(reason));
    }

    @Override
    public String toString() {
        return reason;
    }
}
