package dev.dbops.engine.postgres;

import static dev.dbops.cluster.HazardCode.DATA_LOSS;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.spi.ImageCheck;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that a new PostgreSQL image has the same major version and the same collations, since other collations corrupt text indexes. */
public record PostgresImage(String container) implements ImageCheck {
    private static final String SCRIPT = Scripts.read(PostgresImage.class, "image.sh");
    private static final Pattern VERSION =
            Pattern.compile("(?m)^postgres \\(PostgreSQL\\) (\\d{1,3})(?:\\.(\\d{1,3}))?");
    private static final Pattern LIBRARY = Pattern.compile("(?m)^libc (musl|glibc [\\d.]+)$");
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** Checks whether every database uses the C, POSIX or C.UTF-8 collation, which sort the same way in every C library. */
    private static final String BYTEWISE = """
            sql postgres -c "select 'bytewise ' || bool_and(datcollate ~* '^(C|POSIX|C.UTF-?8)$')::text from pg_database"
            """;

    @Override
    public List<String> versionCommand() {
        return List.of("sh", "-c", SCRIPT);
    }

    /** Returns the image's PostgreSQL version. A Spilo image contains several, so the version that matches the data is preferred. */
    @Override
    public Optional<Versions.Series> series(String printed, Versions opens) {
        return VERSION.matcher(printed)
                .results()
                .map(found -> new Versions.Series(
                        Integer.parseInt(found.group(1)), Integer.parseInt(requireNonNullElse(found.group(2), "0"))))
                .max(Comparator.comparing(opens::include));
    }

    @Override
    public Optional<Hazard> hazard(ComponentState state, Component seen, String printed) {
        String script = SCRIPT + PostgresServer.FIND + BYTEWISE;
        return seen.members().stream()
                .filter(Member::replicating)
                .max(Comparator.comparing(Member::leads))
                .flatMap(member -> state.pod(member.name()))
                .map(pod -> Scripts.run(state, pod, container, "collations", script, LIMIT))
                .flatMap(present -> otherCollations(present.output(), printed));
    }

    static Optional<Hazard> otherCollations(String present, String wanted) {
        Matcher from = LIBRARY.matcher(present);
        Matcher to = LIBRARY.matcher(wanted);
        if (!from.find() || !to.find() || from.group(1).equals(to.group(1)) || present.contains("bytewise true")) {
            return Optional.empty();
        }
        return Optional.of(
                DATA_LOSS.of(
                        "the image has " + to.group(1) + " in place of " + from.group(1)
                                + ", which may sort text differently, so that indexes on text miss rows and admit duplicates",
                        "choose an image tag with the same base OS, or be ready to REINDEX every database straight afterwards"));
    }
}
