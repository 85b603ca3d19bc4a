package dev.dbops.e2e.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells the writes that a database's own crash or failover lost from those that dbops lost.
 *
 * @param outages when the primary was taken away for a failover that accepted data-loss
 */
record Attribution(Variant variant, List<Window> faults, List<Window> outages) {
    /** How far a replica or a snapshot may be behind when the fault comes. */
    static final Duration LAG = Duration.ofSeconds(3);

    /** How long a deposed primary may go on taking writes once it is back: a turn of Patroni's or Sentinel's loop. */
    static final Duration AFTERMATH = Duration.ofSeconds(20);

    Attribution(Variant variant, List<Window> faults) {
        this(variant, faults, List.of());
    }

    /** From when to when a fault was inflicted on the primary. */
    record Window(Instant from, Instant to) {
        boolean covers(Instant moment) {
            return !moment.isBefore(from.minus(LAG)) && !moment.isAfter(to.plus(AFTERMATH));
        }
    }

    /** An unbroken stretch of lost writes, and when its first and its last were acknowledged. */
    record Loss(Instant first, Instant last, int writes) {
        static List<Loss> in(JsonNode ledger) {
            List<Loss> losses = new ArrayList<>();
            ledger.required("losses")
                    .forEach(each -> losses.add(new Loss(
                            Instant.ofEpochMilli(each.required("first").asLong()),
                            Instant.ofEpochMilli(each.required("last").asLong()),
                            each.required("writes").asInt())));
            return losses;
        }
    }

    /** No fault destroys the only copy of an older write, so a stretch that reaches outside a window is never excused. */
    boolean databasesOwn(Loss loss) {
        return variant.asynchronous()
                && faults.stream().anyMatch(fault -> fault.covers(loss.first()) && fault.covers(loss.last()));
    }

    /** A failover may give up only what the lost members had not passed on yet, and nothing that the new primary took. */
    boolean givenUp(Loss loss) {
        return outages.stream()
                .anyMatch(outage -> !loss.first().isBefore(outage.from().minus(LAG))
                        && !loss.last().isAfter(outage.to()));
    }
}
