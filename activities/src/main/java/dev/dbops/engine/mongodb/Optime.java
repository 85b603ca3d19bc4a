package dev.dbops.engine.mongodb;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Identifies an oplog entry. Each term has one primary, so two oplogs that share an entry share all earlier entries. */
record Optime(long seconds, long increment, long term) {
    static final Comparator<Optime> BY_TIME =
            Comparator.comparingLong(Optime::seconds).thenComparingLong(Optime::increment);

    /** Orders optimes by term and then by time, as a MongoDB election does. */
    static final Comparator<Optime> BY_TERM =
            Comparator.comparingLong(Optime::term).thenComparing(BY_TIME);

    private static final Pattern TEXT = Pattern.compile("(\\d{1,10}):(\\d{1,10})/(-?\\d{1,18})");

    static Optional<Optime> parse(@Nullable String text) {
        Matcher found = TEXT.matcher(String.valueOf(text));
        return found.matches()
                ? Optional.of(new Optime(
                        Long.parseLong(found.group(1)), Long.parseLong(found.group(2)), Long.parseLong(found.group(3))))
                : Optional.empty();
    }

    Instant time() {
        return Instant.ofEpochSecond(seconds);
    }

    /** dbops stores optimes in this format when it stops a cluster, so later releases must be able to parse it. */
    @Override
    public String toString() {
        return seconds + ":" + increment + "/" + term;
    }
}
