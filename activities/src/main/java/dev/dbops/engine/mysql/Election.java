package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Pending;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.engine.mysql.Server.Session;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs a MySQL switchover with group_replication_set_as_primary, and finds the sessions that would block it or be disconnected. */
final class Election {
    /** How long a switchover waits for open transactions before MySQL disconnects their clients. */
    private static final int OPEN_TRANSACTIONS_SECONDS = 5;

    /** Only transactions open for at least this long cause a warning; newer ones will probably finish before the switchover's timeout. */
    private static final int LINGERING_SECONDS = 2;

    private static final int MOST_NAMED = 10;

    /** The MySQL error codes that mean that group_replication_set_as_primary could not start, failed, or does not exist. */
    private static final Set<Integer> REFUSALS = Set.of(1123, 3910, 1305);

    private Election() {}

    /** Returns the SQL that promotes the candidate. It turns off max_execution_time, because a member leaves the group if this query times out. */
    static String statements(Grouped candidate) {
        return "SET SESSION max_execution_time = 0; SELECT group_replication_set_as_primary("
                + Client.text(candidate.uuid()) + ", " + OPEN_TRANSACTIONS_SECONDS + ");";
    }

    /** Throws if the switchover failed. MySQL's "already a configuration action" error is retried, since that may be our earlier attempt. */
    static void requireDone(Client.Reply reply, String from) {
        Client.SqlError error = reply.error().orElse(null);
        if (error != null
                && REFUSALS.contains(error.code())
                && !error.words().contains("already a configuration action")) {
            throw new PermanentFailure("the group refused to move its primary from " + from + ". " + error
                    + Failures.NEXT + "try again once dbops describe shows every member healthy");
        }
        reply.required();
    }

    /** Returns the reason that no member can be promoted right now, such as long-running DDL on the primary, or empty if there is none. */
    static Optional<Pending> blocker(Grouped primary, int afterSeconds) {
        for (Session session : primary.sessions()) {
            if (session.blocksElection() && session.seconds() >= afterSeconds) {
                return Pending.of("cannot take over while " + primary.pod() + " runs " + session.work() + " (" + session
                        + "), since all writes would wait for that to end");
            }
        }
        return primary.status().groupMembers().stream()
                .filter(peer -> peer.state() != Status.State.ONLINE)
                .findFirst()
                .map(peer -> new Pending("cannot take over while " + peer.host() + " is " + peer.state()
                        + ", since the group would refuse"));
    }

    static Optional<Hazard> openTransactions(Grouped primary) {
        List<Session> open = primary.sessions().stream()
                .filter(session -> !session.blocksElection() && session.seconds() >= LINGERING_SECONDS)
                .toList();
        if (open.isEmpty()) {
            return Optional.empty();
        }
        String named = open.stream().limit(MOST_NAMED).map(Session::toString).collect(joining("; "));
        return Optional.of(HazardCode.SLOW_PROMOTION.of(
                "writes stop for up to " + OPEN_TRANSACTIONS_SECONDS + "s while open transactions on " + primary.pod()
                        + " finish; any still open are then disconnected and rolled back: " + named
                        + (open.size() > MOST_NAMED ? "; and " + (open.size() - MOST_NAMED) + " more" : ""),
                "wait for those transactions to finish first"));
    }
}
