package dev.dbops.pooler;

import com.google.common.primitives.Doubles;
import dev.dbops.pooler.PgBouncer.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One PgBouncer's version, settings and databases, from inspect.sh.
 *
 * @param getsSignals whether PgBouncer is PID 1 in its container, and so receives the kubelet's SIGTERM directly
 * @param dnsTtl how long PgBouncer caches a resolved address
 * @param closing whether PgBouncer is shutting down, in which case it would never resume from a pause
 * @param withMinPoolSize the databases that set their own min_pool_size
 */
record Inspection(
        Control control,
        String version,
        boolean getsSignals,
        Duration dnsTtl,
        boolean closing,
        List<String> withMinPoolSize,
        List<Database> databases) {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4}).*");

    /** How dbops can pause this PgBouncer: through its admin console, or with Unix signals, which pause every database and give no reply. */
    enum Control {
        CONSOLE,
        SIGNALS,
        NONE
    }

    /** One entry of the [databases] section of pgbouncer.ini. The name "*" is the fallback for all other databases. */
    record Database(String name, List<Route> routes, boolean sessionPooling) {}

    static Inspection of(PgBouncer.Output output) {
        String defaultMode = output.value("mode").orElse("");
        List<Database> databases = new ArrayList<>();
        for (List<String> row : output.rows("database", 4)) {
            if (!row.get(0).isEmpty()) { // skip a nameless database: PAUSE with no name would pause them all
                List<Route> routes = Stream.of(row.get(1).split(",", -1))
                        .filter(host ->
                                host.matches("[\\w:][\\w.:-]*") && row.get(2).matches("\\d{1,5}"))
                        .map(host -> new Route(host, row.get(2)))
                        .toList();
                String mode = row.get(3).isEmpty() ? defaultMode : row.get(3);
                databases.add(new Database(row.get(0), routes, mode.equals("session")));
            }
        }
        double dnsSeconds = output.value("dns").map(Doubles::tryParse).orElse(15.0);
        return new Inspection(
                switch (output.value("way").orElse("")) {
                    case "console" -> Control.CONSOLE;
                    case "signals" -> Control.SIGNALS;
                    default -> Control.NONE;
                },
                output.value("version").filter(VERSION.asMatchPredicate()).orElse("of an unknown version"),
                output.value("pid").equals(Optional.of("1")),
                Duration.ofMillis((long) (1000 * dnsSeconds)),
                output.has("closing"),
                output.rows("minimum", 1).stream().map(row -> row.get(0)).toList(),
                databases);
    }

    List<Route> routes() {
        return databases.stream()
                .flatMap(database -> database.routes().stream())
                .distinct()
                .toList();
    }

    /** Returns whether PgBouncer waits for its clients to disconnect when its pod is stopped. Before version 1.23, SIGTERM ends it at once. */
    boolean drainsWhenStopped() {
        Matcher number = VERSION.matcher(version);
        return getsSignals
                && number.matches()
                && (Integer.parseInt(number.group(1)) > 1 || Integer.parseInt(number.group(2)) >= 23);
    }
}
