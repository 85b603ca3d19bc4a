package dev.dbops.engine.mysql;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a server that is set up for Group Replication says of itself.
 *
 * @param clock its own, in seconds since 1970
 * @param seats the group as it sees it; only itself while it is in none
 * @param applyingSeconds how long its oldest unfinished transaction from the group has taken so far
 */
record Status(
        String uuid,
        String version,
        int port,
        String directory,
        long clock,
        boolean readOnly,
        boolean offline,
        String executed,
        String received,
        List<Seat> seats,
        long backlog,
        long applyingSeconds) {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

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

    /** Orders versions: 80029 for 8.0.29. */
    int release() {
        Matcher found = VERSION.matcher(version);
        return found.lookingAt()
                ? Integer.parseInt(found.group(1)) * 10_000
                        + Integer.parseInt(found.group(2)) * 100
                        + Integer.parseInt(found.group(3))
                : 0;
    }
}
