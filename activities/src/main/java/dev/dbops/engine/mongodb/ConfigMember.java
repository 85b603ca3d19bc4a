package dev.dbops.engine.mongodb;

import dev.dbops.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/**
 * A member in the replica set's configuration, with its state as reported by one mongod.
 *
 * @param hasOtherKey whether the member rejects the key file of the reporting mongod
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

    /** Returns the reason that the member can never become primary, such as "is an arbiter", or empty if it can. */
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
