package dev.dbops.engine.mysql;

import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A client of the primary that runs DDL, or has a write transaction open.
 *
 * @param statement the kind of DDL, such as alter_table
 * @param rows how many its transaction has changed
 */
record Session(
        long id,
        @Nullable String user,
        long seconds,
        @Nullable String statement,
        @Nullable String table,
        long rows) {
    /** Rolling back takes about as long as the changes did. */
    private static final long SLOW_TO_ROLL_BACK = 100_000;

    /** An election stops all writes and then waits for it, past any timeout. */
    boolean holdsUpElection() {
        return statement != null || rows >= SLOW_TO_ROLL_BACK;
    }

    String work() {
        return statement == null
                ? "a transaction that has changed " + rows + " rows"
                : statement.replace('_', ' ').toUpperCase(Locale.ROOT) + (table == null ? "" : " " + plain(table));
    }

    @Override
    public String toString() {
        return "session " + id + (user == null ? "" : " of " + plain(user)) + ", for "
                + Durations.format(Duration.ofSeconds(seconds));
    }

    private static String plain(String name) {
        return name.replaceAll("[^\\w.$-]", "?");
    }
}
