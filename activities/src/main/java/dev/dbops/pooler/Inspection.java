package dev.dbops.pooler;

import com.google.common.primitives.Doubles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one PgBouncer is, and what it serves.
 *
 * @param getsSignals whether it is its container's first process, and so gets Kubernetes' SIGTERM itself
 * @param dnsMemory how long it keeps an address that it has looked up
 * @param closing whether it has been told to shut down, after which it would never resume
 * @param keptFull the databases with a min_pool_size of their own
 */
record Inspection(
        Way way,
        String version,
        boolean getsSignals,
        Duration dnsMemory,
        boolean closing,
        List<String> keptFull,
        List<Database> databases) {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4}).*");

    /** How it can be commanded. Signals pause every database, and bring no answer. */
    enum Way {
        CONSOLE,
        SIGNALS,
        NONE
    }

    /** One entry of its list. The name "*" stands for all that are not listed. */
    record Database(String name, List<Route> routes, boolean sessionPooling) {}

    static Inspection of(Answer answer) {
        String mode = answer.value("mode").orElse("");
        return new Inspection(
                switch (answer.value("way").orElse("")) {
                    case "console" -> Way.CONSOLE;
                    case "signals" -> Way.SIGNALS;
                    default -> Way.NONE;
                },
                answer.value("version").filter(VERSION.asMatchPredicate()).orElse("of an unknown version"),
                answer.value("pid").equals(Optional.of("1")),
                Duration.ofMillis((long)
                        (1000 * answer.value("dns").map(Doubles::tryParse).orElse(15.0))),
                answer.has("closing"),
                answer.rows("minimum", 1).stream().map(row -> row.get(0)).toList(),
                answer.rows("database", 4).stream()
                        .filter(row -> !row.get(0).isEmpty()) // PAUSE with no name would pause them all
                        .map(row -> new Database(
                                row.get(0),
                                Stream.of(row.get(1).split(",", -1))
                                        .filter(host -> host.matches("[\\w:][\\w.:-]*")
                                                && row.get(2).matches("\\d{1,5}"))
                                        .map(host -> new Route(host, row.get(2)))
                                        .toList(),
                                (row.get(3).isEmpty() ? mode : row.get(3)).equals("session")))
                        .toList());
    }

    List<Route> routes() {
        return databases.stream()
                .flatMap(database -> database.routes().stream())
                .distinct()
                .toList();
    }

    /** Since 1.23, SIGTERM makes it wait for its clients to leave. Before, it ended at once. */
    boolean drainsWhenStopped() {
        Matcher number = VERSION.matcher(version);
        return getsSignals
                && number.matches()
                && (Integer.parseInt(number.group(1)) > 1 || Integer.parseInt(number.group(2)) >= 23);
    }
}
