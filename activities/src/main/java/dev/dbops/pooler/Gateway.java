package dev.dbops.pooler;

import dev.dbops.cluster.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A pooler's pod through which clients reach the primary.
 *
 * @param traces its routes that were seen to end there
 */
record Gateway(PgBouncer pod, Inspection inspection, List<PgBouncer.Trace> traces) {
    private static final int MOST_BLOCKERS = 3;

    /** A program's name. Some clients put a request or a query in application_name. */
    private static final Pattern APPLICATION = Pattern.compile("[A-Za-z][\\w.-]{0,31}|PostgreSQL JDBC Driver");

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

    Optional<Obstacle> obstacle() {
        if (inspection.closing()) {
            return Optional.of(pod.shuttingDown());
        }
        return lackOfAccess().map(why -> new Obstacle(Obstacle.Kind.NO_ACCESS, pod.name(), pod.name() + " " + why));
    }

    /** As the end of a sentence that begins with its name. */
    Optional<String> lackOfAccess() {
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
                        + (APPLICATION.matcher(row.get(3)).matches() ? " (" + row.get(3) + ")" : ""))
                .distinct()
                .limit(MOST_BLOCKERS)
                .toList();
        return (sessionPooling() ? "under session pooling, a connection" : "a transaction")
                + (clients.isEmpty() ? "" : " of " + Names.list(clients))
                + " stayed open";
    }

    /** Whether the pooler's own next connection would end where these trials did, given how long it has made none. */
    boolean leadsThere(List<Primary.Arrival> arrivals, Services services, Duration quietFor) {
        List<String> known = traces.stream().map(PgBouncer.Trace::to).toList();
        // The address of a headless Service moves with the primary, and PgBouncer may still remember the old one.
        return arrivals.size() == traces.size()
                && (quietFor.compareTo(inspection.dnsMemory()) > 0
                        || arrivals.stream()
                                .map(Primary.Arrival::trace)
                                .allMatch(trace ->
                                        services.hasFixedAddress(trace.route()) || known.contains(trace.to())));
    }
}
