package dev.dbops.engine.mongodb;

import dev.dbops.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/**
 * A member in the replica set's configuration, with its state as one node sees it.
 *
 * @param hasOtherKey whether it rejects that node's key file
 */
record ConfigMember(
        String host,
        int votes,
        double priority,
        boolean hidden,
        boolean arbiter,
        long delaySeconds,
        State state,
        long lagSeconds,
        boolean hasOtherKey) {
    boolean serves() {
        return state.serves();
    }

    boolean voting() {
        return votes > 0;
    }

    boolean electable() {
        return priority > 0;
    }

    boolean namedFor(String pod) {
        return host.startsWith(pod + ".") || host.startsWith(pod + ":");
    }

    /** Text to follow the member's name. */
    Optional<String> whyNotElectable() {
        if (electable()) {
            return Optional.empty();
        } else if (arbiter) {
            return Optional.of("is an arbiter");
        } else if (delaySeconds > 0) {
            return Optional.of("is delayed by " + Durations.format(Duration.ofSeconds(delaySeconds)));
        }
        return Optional.of(hidden ? "is hidden" : voting() ? "has priority 0" : "has no vote");
    }

    String rank() {
        return BigDecimal.valueOf(priority).stripTrailingZeros().toPlainString();
    }
}
