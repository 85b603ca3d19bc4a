package dev.dbops.pooler;

import dev.dbops.cluster.Names;
import dev.dbops.pooler.PauseProblem.Kind;
import dev.dbops.pooler.PgBouncer.Route;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A PgBouncer pod, with its settings and the hosts through which it reaches the primary.
 *
 * @param traces the test connections from this pod that reached the primary
 */
record PoolerPod(PgBouncer pod, Inspection inspection, List<PgBouncer.Trace> traces) {
    private static final int MOST_BLOCKERS = 3;

    /** Matches a program's name, which is safe to show. Some clients put a request or a query in application_name. */
    private static final Pattern APPLICATION = Pattern.compile("[A-Za-z][\\w.-]{0,31}|PostgreSQL JDBC Driver");

    String name() {
        return pod.name();
    }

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

    /** Returns the database names to pass to PgBouncer's PAUSE: those that point at this primary, except "*". Empty (pause everything) if all point at it. */
    List<String> named() {
        return ours().stream()
                .map(Inspection.Database::name)
                .filter(name -> shared() && !name.equals("*"))
                .toList();
    }

    /** Returns a host and port that reaches the primary from other PgBouncer pods but not from this one, or empty if none. */
    Optional<Route> missed(Set<Route> ours) {
        return inspection.routes().stream()
                .filter(route -> ours.contains(route) && !routes().contains(route))
                .findFirst();
    }

    boolean sessionPooling() {
        return ours().stream().anyMatch(Inspection.Database::sessionPooling);
    }

    Optional<PauseProblem> problem() {
        if (inspection.closing()) {
            return Optional.of(pod.shuttingDown());
        } else if (inspection.control() == Inspection.Control.NONE) {
            return pod.problem(
                    Kind.NO_ACCESS,
                    " has no login for PgBouncer's console, and no permission to signal the PgBouncer process");
        } else if (shared() && inspection.control() == Inspection.Control.SIGNALS) {
            return pod.problem(
                    Kind.NO_ACCESS,
                    " serves other databases too, and pausing only this cluster's needs psql and a PgBouncer admin login in the pod");
        } else if (shared() && named().isEmpty()) {
            return pod.problem(
                    Kind.NO_ACCESS,
                    " serves other databases too, and reaches this cluster only through the \"*\" entry, which cannot be paused by name");
        }
        return Optional.empty();
    }

    List<String> addresses() {
        return traces.stream().map(PgBouncer.Trace::to).toList();
    }

    /** Describes the clients whose open transactions kept PgBouncer's PAUSE from completing, from the output of {@link PgBouncer#pause}. */
    String blockers(PgBouncer.Output output) {
        List<String> names = ours().stream().map(Inspection.Database::name).toList();
        List<String> clients = output.rows("blocker", 4).stream()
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

    /** Returns whether PgBouncer would connect to the new primary if resumed now: all test connections reached it, and PgBouncer's DNS cache is not stale. */
    boolean followsProbes(List<Primary.Reached> reached, Services services, Duration pausedFor) {

        // A headless Service resolves to a new IP after a switchover, but PgBouncer may have cached the old one.
        boolean sameAddresses = reached.stream()
                .map(Primary.Reached::trace)
                .allMatch(trace ->
                        services.hasFixedAddress(trace.route()) || addresses().contains(trace.to()));
        return reached.size() == traces.size() && (sameAddresses || pausedFor.compareTo(inspection.dnsTtl()) > 0);
    }
}
