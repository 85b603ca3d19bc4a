package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** What a chaos run has seen. */
final class Tally {
    private static final String OPERATIONS = "operations";
    private static final String FOLLOW_UPS = "Follow-ups";
    private static final List<String> COLUMNS =
            List.of("Succeed", "Refused", "Failed", "Cancelled", "Terminated", FOLLOW_UPS);

    private final Map<String, Integer> counts;
    private final List<String> violations;
    private final List<Ending> endings;
    private final AtomicInteger serial;
    private final List<String> own = new CopyOnWriteArrayList<>();
    private volatile boolean clean = true;

    private record Ending(Verb verb, Subject subject, String column) {}

    Tally() {
        this(
                new ConcurrentSkipListMap<>(),
                new CopyOnWriteArrayList<>(),
                new CopyOnWriteArrayList<>(),
                new AtomicInteger());
    }

    private Tally(Map<String, Integer> counts, List<String> violations, List<Ending> endings, AtomicInteger serial) {
        this.counts = counts;
        this.violations = violations;
        this.endings = endings;
        this.serial = serial;
    }

    /** Adds to the same totals, but is {@link #clean} until it meets a violation itself. */
    Tally part() {
        return new Tally(counts, violations, endings, serial);
    }

    boolean clean() {
        return clean;
    }

    int nextSerial() {
        return serial.incrementAndGet();
    }

    void operation(Verb verb, Subject subject, String outcome, String detail) {
        counts.merge(OPERATIONS, 1, Integer::sum);
        endings.add(new Ending(verb, subject, outcome));
        own.add(verb + " " + outcome);
        count(outcome, detail);
    }

    /** An operation that a turn needs besides the one that was drawn. */
    void followUp(Verb verb, Subject subject, String outcome, String detail) {
        endings.add(new Ending(verb, subject, FOLLOW_UPS));
        count("follow-up " + outcome, detail);
    }

    /** Prints this part's result and the totals, so that a run which is cut short still has its figures. */
    void endRound(String title) {
        counts.merge("rounds", 1, Integer::sum);
        System.out.println(Instant.now() + " round " + title + (clean ? ", clean: " : ", VIOLATED: ") + own
                + "\nso far: " + counts);
    }

    private <T> String table(String title, List<T> rows, Function<Ending, T> row) {
        StringBuilder table = new StringBuilder("%n%-18s".formatted(title));
        COLUMNS.forEach(column -> table.append("%11s".formatted(column)));
        for (T each : rows) {
            table.append("%n%-18s".formatted(each));
            COLUMNS.forEach(column -> table.append("%11d"
                    .formatted(endings.stream()
                            .filter(ending ->
                                    row.apply(ending) == each && ending.column().equals(column))
                            .count())));
        }
        return table.toString();
    }

    void count(String what, String detail) {
        add(what, 1, detail);
    }

    void add(String what, int amount, String detail) {
        counts.merge(what, amount, Integer::sum);
        System.out.println(Instant.now() + " " + what + " " + detail);
    }

    void violation(String kind, String where, String detail) {
        String violation = kind + " (" + where + "): " + detail.strip().replaceAll("\\s+", " ");
        clean = false;
        violations.add(violation);
        count("VIOLATION", violation);
    }

    /** Returns whether they held. */
    boolean check(String kind, String where, Runnable assertions) {
        try {
            assertions.run();
            return true;
        } catch (AssertionError | RuntimeException broken) {
            Throwable cause = broken instanceof CompletionException ? broken.getCause() : broken;
            violation(kind, where, cause instanceof AssertionError ? "" + cause.getMessage() : cause.toString());
            return false;
        }
    }

    void assertClean() {
        System.out.println(table("Verb", List.of(Verb.values()), Ending::verb));
        System.out.println(table("Subject", List.of(Subject.values()), Ending::subject));
        System.out.println("chaos: " + counts);
        assertThat(violations).isEmpty();
        assertThat(counts.getOrDefault("Succeed", 0))
                .as("the successes: refusing everything would break no other rule")
                .isPositive()
                .isGreaterThanOrEqualTo(counts.get(OPERATIONS) / 3);
    }
}
