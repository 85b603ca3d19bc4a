package dev.dbops.cluster;

import java.util.Optional;

/** Why something cannot be done. Waiting will not help, so the caller refuses. */
public record Obstacle(String reason) {
    public static Optional<Obstacle> of(String reason) {
        return Optional.of(new Obstacle(reason));
    }

    @Override
    public String toString() {
        return reason;
    }
}
