package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.dbops.time.Durations;
import java.time.Duration;

/** How far a replica is behind, in its database's own unit. */
public record Lag(long amount, Unit unit) {
    /** Each unit has the largest lag that counts as caught up, and the smallest difference that matters in ranking replicas. */
    public enum Unit {
        BYTES(Member.CAUGHT_UP_BYTES, 1),
        /** Entries of a Raft log, where followers are always a few behind. */
        ENTRIES(5_000, 5_001),
        /** Received and not yet applied. A promotion takes no writes until they are. */
        TRANSACTIONS(1_000, 101),
        @JsonEnumDefaultValue
        SECONDS(2, 1);

        private final long caughtUp;
        private final long grain;

        Unit(long caughtUp, long grain) {
            this.caughtUp = caughtUp;
            this.grain = grain;
        }

        public Lag of(long amount) {
            return new Lag(Math.max(0, amount), this);
        }
    }

    public boolean caughtUp() {
        return amount <= unit.caughtUp;
    }

    /** Lower for a better candidate. */
    public long rank() {
        return amount / unit.grain;
    }

    @Override
    public String toString() {
        return switch (unit) {
            case BYTES -> Quantities.formatBytes(amount);
            case ENTRIES -> amount + (amount == 1 ? " entry" : " entries");
            case TRANSACTIONS -> amount + (amount == 1 ? " transaction" : " transactions");
            case SECONDS -> Durations.format(Duration.ofSeconds(amount));
        };
    }
}
