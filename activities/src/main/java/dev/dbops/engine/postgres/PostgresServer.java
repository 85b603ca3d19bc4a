package dev.dbops.engine.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Rebuilder.CopyProgress;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one PostgreSQL server, from survey.sh.
 *
 * @param state null if dbops could not log in
 * @param unlogged some of the unlogged tables that may have rows
 * @param foreignFiles files in the data directory that do not belong to PostgreSQL
 */
public record PostgresServer(
        String name,
        List<String> directories,
        OptionalLong freeKib,
        @Nullable State state,
        List<String> unlogged,
        boolean everyDatabaseAsked,
        List<String> foreignFiles) {
    /** Shell code that finds the running PostgreSQL process, and defines the shell function {@code sql}, which runs psql as the superuser. */
    public static final String FIND = Scripts.read(PostgresServer.class, "server.sh");

    /** Defines the shell function {@code foreign}, which lists the files in a directory that neither PostgreSQL nor Patroni created. */
    public static final String FOREIGN = Scripts.read(PostgresServer.class, "foreign.sh");

    private static final String DIRECTORIES = Scripts.read(PostgresServer.class, "directories.sh");
    private static final String SURVEY = DIRECTORIES + FOREIGN + Scripts.read(PostgresServer.class, "survey.sh");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    /**
     * The facts about a PostgreSQL server that can only be read with SQL.
     *
     * @param readOnlyNext whether the configuration files, loaded or not, make transactions read-only
     * @param fenced whether a migration has fenced it
     * @param brokenAt the file and line that would make the next start fail
     * @param altered digests of the values that ALTER SYSTEM has set
     * @param delays max_standby_streaming_delay and recovery_min_apply_delay, in milliseconds
     */
    public record State(
            boolean inRecovery,
            boolean readOnly,
            boolean readOnlyNext,
            boolean fenced,
            @Nullable String brokenAt,
            @Nullable String movedNext,
            long oldestTransaction,
            String standbyNames,
            int synchronousStandbys,
            List<Slot> slots,
            Map<String, String> altered,
            Map<String, Long> delays,
            List<HbaRule> hba) {}

    /** A pg_hba.conf rule for clients on the network. Two rules have the same digest if they match the same clients in the same way. */
    public record HbaRule(String digest, boolean rejects) {}

    public record Slot(String name, String type) {}

    public static PostgresServer ask(ComponentState state, Pod pod, String container) {
        return parse(Pods.name(pod), run(state, pod, container, "survey", SURVEY, LIMIT));
    }

    /** Returns PostgreSQL's data, WAL and tablespace directories without logging in, or an empty list if PostgreSQL is not running. */
    static List<String> directories(ComponentState state, Pod pod, String container) {
        return lines(run(state, pod, container, "directories", DIRECTORIES, LIMIT), "directory");
    }

    /** Returns the progress of the newest pg_basebackup (PostgreSQL 13 or later). An older one may belong to a backup job, not to our rebuild. */
    public static Optional<CopyProgress> copyProgress(ComponentState state, Pod primary, String container) {
        String query = """
                sql postgres -c "select backup_streamed || ' ' || coalesce(backup_total, 0)
                  from pg_stat_progress_basebackup join pg_stat_activity using (pid) order by backend_start desc limit 1"
                """;
        Matcher bytes = Pattern.compile("(\\d{1,16}) (\\d{1,16})")
                .matcher(run(state, primary, container, "progress", query, Duration.ofSeconds(15)));
        return bytes.find()
                ? Optional.of(CopyProgress.ofBytes(Long.parseLong(bytes.group(1)), Long.parseLong(bytes.group(2))))
                : Optional.empty();
    }

    /** Returns the PostgreSQL versions that can open this server's data, given its server_version_num (such as 150008). */
    public static Versions versions(int serverVersion) {
        return Versions.ofMajor(
                serverVersion / 10_000,
                "another major version of PostgreSQL needs a new cluster, which dbops migrate moves the data and the clients to");
    }

    /**
     * Returns whether a standby is idle, waiting for more WAL. A standby can look behind and yet be idle, because the primary may have flushed only
     * the first part of a WAL record.
     */
    public static boolean awaitsWal(ComponentState state, Pod standby, String container) {
        String query = "sql postgres -c \"select wait_event from pg_stat_activity where backend_type = 'startup'\"";
        return run(state, standby, container, "replay", query, LIMIT)
                .strip()
                .matches("RecoveryWalStream|RecoveryWalAll");
    }

    /**
     * Returns the host from which a standby is receiving WAL, or empty if it has no live connection. An idle primary is heard from once in half of
     * wal_receiver_timeout, when the standby pings it.
     */
    public static Optional<String> walSender(ComponentState state, Pod standby, String container) {
        String query = """
            sql postgres -c "select 'sender ' || sender_host from pg_stat_wal_receiver, cast(current_setting('wal_receiver_timeout') as interval) patience
              where status = 'streaming' and (patience = '0' or last_msg_receipt_time > now() - patience * 0.75)"
            """;
        return lines(run(state, standby, container, "receiver", query, LIMIT), "sender").stream()
                .findFirst();
    }

    /** Runs CHECKPOINT, so that the checkpoint at shutdown is short. Best effort. */
    public static void checkpoint(ComponentState state, Pod pod, String container) {
        String command = "sql_limit=2min sql postgres -c checkpoint";
        Probes.ifResponds(() -> run(state, pod, container, "checkpoint", command, LIMIT.multipliedBy(2)));
    }

    /** Waits about 20 seconds for a running PostgreSQL to exit, and returns whether it did. */
    public static boolean awaitExit(ComponentState state, Pod pod, String container) {
        String script = """
                tries=0
                while [ -f "$data/postmaster.pid" ]; do [ $((tries += 1)) -le 1000 ] || exit; sleep 0.02; done
                echo exited
                """;
        return run(state, pod, container, "exit", script, LIMIT).contains("exited");
    }

    /** Advances the WAL position by more than so many bytes, by switching to new segments. Does nothing for more than 256 MiB. */
    public static void skipWal(ComponentState state, Pod primary, String container, long bytes) {
        // PostgreSQL does not switch away from an empty segment, and Patroni does not count one, so write a record to
        // each.
        String script = """
                sql postgres -c 'do $$ declare start pg_lsn := pg_current_wal_lsn(); begin
                  while pg_create_restore_point($n$dbops$n$) - start <= %d loop perform pg_switch_wal(); end loop;
                end $$'
                """;
        if (bytes <= 256 << 20) {
            run(state, primary, container, "skip-wal", script.formatted(bytes), LIMIT);
        }
    }

    static PostgresServer parse(String name, String output) {
        List<String> state = lines(output, "state");
        Stream<String> free = lines(output, "free").stream().filter(kib -> kib.matches("\\d{1,18}"));
        return new PostgresServer(
                name,
                lines(output, "directory"),
                free.mapToLong(Long::parseLong).findFirst(),
                state.isEmpty() ? null : fromJson(name, state.get(0), State.class),
                lines(output, "unlogged"),
                lines(output, "unasked").isEmpty(),
                lines(output, "foreign"));
    }

    static List<String> lines(String output, String prefix) {
        return output.lines()
                .filter(line -> line.startsWith(prefix + " "))
                .map(line -> line.substring(prefix.length() + 1))
                .toList();
    }

    /** Runs a script in the pod, with server.sh prepended to locate PostgreSQL, and returns the script's output. */
    static String run(ComponentState state, Pod pod, String container, String purpose, String script, Duration limit) {
        return Scripts.run(state, pod, container, purpose, FIND + script, limit).output();
    }

    static <T> T fromJson(String member, String json, Class<T> type) {
        try {
            return Payloads.json().readValue(json, type);
        } catch (JsonProcessingException unexpected) {
            throw new IllegalStateException("psql in " + member + " did not answer with JSON");
        }
    }
}
