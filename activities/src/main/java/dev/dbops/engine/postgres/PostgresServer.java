package dev.dbops.engine.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One server's answer to survey.sh.
 *
 * @param state null where the container has no login that works
 * @param unlogged some of the unlogged tables that may have rows
 * @param foreignFiles what else is kept in its data directory
 */
public record PostgresServer(
        String name,
        List<String> directories,
        OptionalLong freeKib,
        @Nullable State state,
        List<String> unlogged,
        boolean everyDatabaseAsked,
        List<String> foreignFiles) {
    /** Shell text that finds the server, and defines the function sql. */
    public static final String FIND = Scripts.read(PostgresServer.class, "server.sh");

    /** Shell text that defines the function foreign. */
    public static final String FOREIGN = Scripts.read(PostgresServer.class, "foreign.sh");

    private static final String DIRECTORIES = Scripts.read(PostgresServer.class, "directories.sh");
    private static final String SURVEY = DIRECTORIES + FOREIGN + Scripts.read(PostgresServer.class, "survey.sh");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    /**
     * What SQL tells.
     *
     * @param readOnlyNext whether its files, loaded or not, make transactions read-only
     * @param brokenAt the line of those files at which its next start would fail
     * @param altered digests of the values that ALTER SYSTEM has set
     * @param delays in milliseconds
     */
    public record State(
            boolean inRecovery,
            boolean readOnly,
            boolean readOnlyNext,
            @Nullable String brokenAt,
            long oldestTransaction,
            String standbyNames,
            int synchronousStandbys,
            List<Slot> slots,
            Map<String, String> altered,
            Map<String, Long> delays) {}

    /** A replication slot, logical or physical. */
    public record Slot(String name, String type) {}

    public static PostgresServer ask(ComponentState state, Pod pod, String container) {
        return parse(
                Pods.name(pod),
                Scripts.run(state, pod, container, "survey", FIND + SURVEY, LIMIT)
                        .output());
    }

    /** Needs no login. None where no server runs. */
    static List<String> directories(ComponentState state, Pod pod, String container) {
        return parse(
                        Pods.name(pod),
                        Scripts.run(state, pod, container, "directories", FIND + DIRECTORIES, LIMIT)
                                .output())
                .directories();
    }

    /** The images that can open the data of this server, such as 150008. */
    public static Versions versions(int serverVersion) {
        return Versions.ofMajor(
                serverVersion / 10_000,
                "another major version of PostgreSQL needs pg_upgrade, or a dump and a restore");
    }

    /**
     * Whether a standby has replayed all that it can. The primary may have flushed only the start of a record, as while a transaction is
     * open, and the standby then waits for the rest.
     */
    public static boolean awaitsWal(ComponentState state, Pod standby, String container) {
        String query = "sql postgres -c \"select wait_event from pg_stat_activity where backend_type = 'startup'\"";
        return Scripts.run(state, standby, container, "replay", FIND + query, LIMIT)
                .output()
                .strip()
                .matches("RecoveryWalStream|RecoveryWalAll");
    }

    /** A shutdown makes a checkpoint of its own, which is short if little has changed since this one. */
    public static void checkpoint(ComponentState state, Pod pod, String container) {
        try {
            Scripts.run(
                    state,
                    pod,
                    container,
                    "checkpoint",
                    FIND + "sql_limit=2min sql postgres -c checkpoint",
                    LIMIT.multipliedBy(2));
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
        }
    }

    static PostgresServer parse(String name, String output) {
        Function<String, List<String>> lines = title -> output.lines()
                .filter(line -> line.startsWith(title + " "))
                .map(line -> line.substring(title.length() + 1))
                .toList();
        try {
            return new PostgresServer(
                    name,
                    lines.apply("directory"),
                    lines.apply("free").stream()
                            .filter(free -> free.matches("\\d{1,18}"))
                            .mapToLong(Long::parseLong)
                            .findFirst(),
                    lines.apply("state").isEmpty()
                            ? null
                            : Payloads.json().readValue(lines.apply("state").get(0), State.class),
                    lines.apply("unlogged"),
                    lines.apply("unasked").isEmpty(),
                    lines.apply("foreign"));
        } catch (JsonProcessingException unexpected) {
            throw new IllegalStateException("psql in " + name + " did not answer with JSON");
        }
    }
}
