package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.dbops.time.Durations;
import java.time.Duration;

/** A replica's replication lag, in the unit that its database uses. */
public record Lag(long amount, Unit unit) {
    /** A unit of replication lag. Each defines the largest lag that counts as caught up, and how coarsely lag is rounded to rank replicas. */
    public enum Unit {
        BYTES(Member.CAUGHT_UP_BYTES, 1),
        /** Lag in Raft log entries, as in etcd. Even a healthy follower is usually a few entries behind the leader. */
        ENTRIES(5_000, 5_001),
        /** Transactions that a replica has received but not yet applied. A newly promoted primary accepts no writes until it has applied them. */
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

    /** Returns the lag rounded for comparing switchover candidates; a lower value is better. */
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
