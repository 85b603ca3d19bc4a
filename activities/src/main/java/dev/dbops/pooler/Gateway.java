package dev.dbops.pooler;

import dev.dbops.cluster.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A pooler's pod through which clients reach the primary.
 *
 * @param traces its routes that were seen to end there
 */
record Gateway(PgBouncer pod, Inspection inspection, List<PgBouncer.Trace> traces) {
    private static final int MOST_BLOCKERS = 3;

    List<Route> routes() {
        return traces.stream().map(PgBouncer.Trace::route).toList();
    }

    List<Inspection.Database> ours() {
        return inspection.databases().stream()
                .filter(database -> !Collections.disjoint(database.routes(), routes()))
                .toList();
    }

    boolean shared() {
        return ours().size() < inspection.databases().size();
    }

    /** The databases to pause by name; none where all are ours. The fallback cannot be named, but those in use through it can. */
    List<String> named() {
        return ours().stream()
                .map(Inspection.Database::name)
                .filter(name -> shared() && !name.equals("*"))
                .toList();
    }

    /** A route of its own that leads to the primary from other pods, but was not seen to from this one. */
    Optional<Route> missed(Set<Route> ours) {
        return inspection.routes().stream()
                .filter(route -> ours.contains(route) && !routes().contains(route))
                .findFirst();
    }

    boolean sessionPooling() {
        return ours().stream().anyMatch(Inspection.Database::sessionPooling);
    }

    /** Why it cannot be held, as the end of a sentence that begins with its name. */
    Optional<String> obstacle() {
        if (inspection.way() == Inspection.Way.NONE) {
            return Optional.of("has no login for PgBouncer's console, and may not signal it");
        } else if (shared() && inspection.way() == Inspection.Way.SIGNALS) {
            return Optional.of("serves other databases too, and has no psql and login with which to pause only ours");
        } else if (shared() && named().isEmpty()) {
            return Optional.of("serves other databases too, and has none of ours in use to pause by name");
        }
        return Optional.empty();
    }

    Answer hold(Duration limit, Duration drainLimit) {
        return pod.hold(
                limit, drainLimit, traces.stream().map(PgBouncer.Trace::to).toList(), named());
    }

    /** Who kept it from draining, by the answer to {@link #hold}. */
    String blockers(Answer answer) {
        List<String> names = ours().stream().map(Inspection.Database::name).toList();
        List<String> clients = answer.rows("blocker", 4).stream()
                .filter(row -> !shared() || names.contains(row.get(0)))
                .map(row -> row.get(1) + " on " + row.get(0) + " from " + row.get(2)
                        + (row.get(3).isEmpty() ? "" : " (" + row.get(3) + ")"))
                .distinct()
                .limit(MOST_BLOCKERS)
                .toList();
        return (sessionPooling() ? "under session pooling, a connection" : "a transaction")
                + (clients.isEmpty() ? "" : " of " + Names.list(clients))
                + " stayed open";
    }

    /** Whether the pooler's own next connection would end at this primary, given how long it has made none. */
    boolean leadsTo(Primary primary, Duration quietFor) {
        List<PgBouncer.Trace> now = primary.reachedBy(pod.trace(routes()));
        List<String> known = traces.stream().map(PgBouncer.Trace::to).toList();
        // The address of a headless Service moves with the primary, and PgBouncer may still remember the old one.
        return now.size() == traces.size()
                && (now.stream().allMatch(trace -> known.contains(trace.to()))
                        || quietFor.compareTo(inspection.dnsMemory()) > 0);
    }
}
