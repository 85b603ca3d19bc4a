package dev.dbops.engine.mysql;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.List;
import java.util.Optional;

/**
 * What a server that is set up for Group Replication says of itself.
 *
 * @param clock its own, in seconds since 1970
 * @param sessionsReadOnly whether transaction_read_only is on for every new session
 * @param seats the group as it sees it; only itself while it is in none
 * @param applyingSeconds how long its oldest unfinished transaction from the group has taken so far
 */
record Status(
        String uuid,
        String version,
        int port,
        long clock,
        String group,
        boolean readOnly,
        boolean offline,
        boolean sessionsReadOnly,
        String executed,
        String received,
        String view,
        List<Seat> seats,
        long backlog,
        long applyingSeconds) {
    enum State {
        ONLINE,
        RECOVERING,
        OFFLINE,
        UNREACHABLE,
        @JsonEnumDefaultValue
        ERROR
    }

    record Seat(String uuid, String host, State state, boolean primary) {}

    Optional<Seat> seatOf(String member) {
        return seats.stream().filter(seat -> seat.uuid().equals(member)).findFirst();
    }

    State state() {
        return seatOf(uuid).map(Seat::state).orElse(State.OFFLINE);
    }

    boolean inGroup() {
        return state() != State.OFFLINE && state() != State.ERROR;
    }

    boolean hasMajority() {
        return seats.stream().filter(seat -> seat.state() != State.UNREACHABLE).count() > seats.size() / 2;
    }

    boolean leads() {
        return state() == State.ONLINE
                && hasMajority()
                && seatOf(uuid).filter(Seat::primary).isPresent();
    }

    /** What it has received counts, as it applies that before it serves. */
    Transactions transactions() {
        return Transactions.of(executed, received);
    }

    /** The first half of a view's id is drawn when a group is bootstrapped. */
    String bootstrapId() {
        return view.replaceFirst(":.*", "");
    }

    /** As clone.sh leaves it. MySQL itself turns offline_mode on only together with read_only. */
    boolean setUpForClone() {
        return offline && !readOnly;
    }

    /** The setting that would keep its clients from writing even as the primary. */
    Optional<String> turnsWritersAway() {
        return offline
                ? Optional.of("offline_mode")
                : Optional.of("transaction_read_only").filter(setting -> sessionsReadOnly);
    }

    int release() {
        return ServerVersion.of(version).map(ServerVersion::release).orElse(0);
    }
}
