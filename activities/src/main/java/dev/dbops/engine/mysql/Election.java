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

/** Switchover with group_replication_set_as_primary: what blocks it, and which clients it disconnects. */
final class Election {
    /** After this, the clients whose transactions are still open are disconnected. */
    private static final int OPEN_TRANSACTIONS_SECONDS = 5;

    /** A younger transaction will probably finish in time. */
    private static final int LINGERING_SECONDS = 2;

    private static final int MOST_NAMED = 10;

    /** Error codes: the function could not start, it failed, or the plugin is not loaded. */
    private static final Set<Integer> REFUSALS = Set.of(1123, 3910, 1305);

    private Election() {}

    /** Turns off max_execution_time: the function has its own timeout, and a member whose call is killed leaves the group. */
    static String statements(Grouped candidate) {
        return "SET SESSION max_execution_time = 0; SELECT group_replication_set_as_primary("
                + Client.text(candidate.uuid()) + ", " + OPEN_TRANSACTIONS_SECONDS + ");";
    }

    /** "Already a configuration action" is a transient error, because that action may be our own earlier attempt. */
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

    /** Why no member can be promoted right now, as text to follow a candidate's name. */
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
                "let them finish first"));
    }
}
