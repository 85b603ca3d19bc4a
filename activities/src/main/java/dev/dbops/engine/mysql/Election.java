package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Moving the primary with group_replication_set_as_primary: what stands in its way, and what it costs. */
final class Election {
    /** After this, the clients whose transactions are still open are disconnected. */
    private static final int OPEN_TRANSACTIONS_SECONDS = 5;

    /** A transaction that is younger is likely to end in time. */
    private static final int LINGERING_SECONDS = 2;

    private static final int MOST_NAMED = 10;

    /** The function would not begin, it failed, or the plugin is gone. */
    private static final Set<Integer> REFUSALS = Set.of(1123, 3910, 1305);

    private Election() {}

    /** It has a timeout of its own, and a member whose call is killed leaves the group. */
    static String statements(Grouped candidate) {
        return "SET SESSION max_execution_time = 0; SELECT group_replication_set_as_primary("
                + Client.text(candidate.status().uuid()) + ", " + OPEN_TRANSACTIONS_SECONDS + ");";
    }

    /** An action that is under way may be this very one, from an earlier attempt. */
    static void requireDone(Client.Reply reply, String from) {
        reply.complaint()
                .filter(complaint -> REFUSALS.contains(complaint.code())
                        && !complaint.words().contains("already a configuration action"))
                .ifPresent(complaint -> {
                    throw new PermanentFailure("the group refused to move its primary from " + from + ". " + complaint
                            + Failures.NEXT + "try again once dbops describe shows every member healthy");
                });
        reply.required();
    }

    /** Why no member can take over just now, as the end of a sentence that begins with a candidate's name. */
    static Optional<String> obstacle(Grouped primary, int afterSeconds) {
        return primary.holdingUpElection()
                .filter(session -> session.seconds() >= afterSeconds)
                .findFirst()
                .map(session -> "cannot take over while " + primary.pod() + " runs " + session.work() + " (" + session
                        + "), since all writes would wait for that to end")
                .or(() -> primary.status().seats().stream()
                        .filter(seat -> seat.state() != Status.State.ONLINE)
                        .findFirst()
                        .map(seat -> "cannot take over while " + seat.host() + " is " + seat.state()
                                + ", since the group would refuse"));
    }

    static Optional<Hazard> cutOff(Grouped primary) {
        List<Session> open = primary.sessions().stream()
                .filter(session -> !session.holdsUpElection() && session.seconds() >= LINGERING_SECONDS)
                .toList();
        return Optional.of(HazardCode.SLOW_PROMOTION.of(
                        "open transactions on " + primary.pod() + " get " + OPEN_TRANSACTIONS_SECONDS
                                + "s, in which no client writes, and are then disconnected and rolled back: "
                                + open.stream()
                                        .limit(MOST_NAMED)
                                        .map(Session::toString)
                                        .collect(joining("; "))
                                + (open.size() > MOST_NAMED ? "; and " + (open.size() - MOST_NAMED) + " more" : ""),
                        "let them end first"))
                .filter(hazard -> !open.isEmpty());
    }
}
