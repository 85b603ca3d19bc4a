package dev.dbops.engine.postgres;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.isolation.CopyTemplate;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.Contents;
import dev.dbops.spi.Copyable;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Isolates and checks a copy of a PostgreSQL server. Patroni and CloudNativePG add their own rules to these. */
public record PostgresCopy(String container) implements Copyable {
    /** Settings that keep restored subscriptions and schedulers from running. Each applies only if the server knows it. */
    public static final Map<String, String> IDLE = new TreeMap<>(Map.of(
            "max_logical_replication_workers",
            "0",
            "cron.launch_active_jobs",
            "off",
            "timescaledb.max_background_workers",
            "0",
            "pg_partman_bgw.dbname",
            ""));

    private static final String FUNCTIONS = Scripts.read(PostgresCopy.class, "copy.sh");
    private static final Duration LIMIT = Duration.ofMinutes(2);

    /** The size up to which the source counts a table's rows. */
    private static final long COUNTED_BYTES = 16 << 20;

    private static final Pattern ARCHIVE_MODE = Pattern.compile(
            "(?i)(archive[_-]mode[\"']?(?:[ \\t]*[=:][ \\t]*|\\s+to\\s+)[\"']?)(\\$\\{[^}]*}|\\$\\(\\w+\\)|\\$?\\w+)"
                    + "|(archive_mode[\"']?[ \\t]+[\"']?)(on|always|true|yes|1)\\b");
    private static final Pattern ARCHIVE_COMMAND =
            Pattern.compile("(?<![\\w.$]|(?i:set) )archive_(command|library)(?=[\"']? *[=:'])");
    private static final Pattern WORKERS = Pattern.compile(
            "(?i)((?:max[_-]logical[_-]replication[_-]workers|timescaledb\\.max_background_workers)=)\\d+");
    private static final Pattern FOLLOWS = Pattern.compile(
            "pg_basebackup|primary_conninfo|(standby|recovery)\\.signal|recovery\\.conf|_REPLICATION_MODE=(slave|replica)|repmgr|pg_autoctl|stolon");

    /**
     * A started member of a copy.
     *
     * @param age the seconds since initdb ran
     * @param local whether it listens as an image's temporary server does
     * @param archived how many WAL files it has archived
     * @param wrong the settings that do not have their wanted values
     * @param overridden those among them that ALTER SYSTEM cannot change
     * @param restart whether one of them takes a restart
     */
    public record State(
            long age, boolean local, long archived, List<String> wrong, List<String> overridden, boolean restart) {}

    @Override
    public void isolate(CopyTemplate template, ComponentState source, Namespace namespace) {
        template.refuseAtStartup(
                FOLLOWS, "can make the server a standby, which would join the source's replication; " + SUPPORTED);
        if (!stopArchiving(template)) {
            requireNoHiddenArchiving(template, source);
        }
    }

    /** Turns archiving off wherever the template turns it on, and returns whether it did. */
    public static boolean stopArchiving(CopyTemplate template) {
        boolean archived = template.rewrite(PostgresCopy::withArchiveModeOff);
        template.rewrite(PostgresCopy::withoutArchiving);
        template.removeVariables(".*ARCHIVE_MODE");
        if (archived && !template.copy().scratch()) {
            template.note(
                    template.copy().title()
                            + " has archive_mode off and no archive_command in its template; give it a WAL archive of its own before you rely on it");
        }
        if (template.copy().purpose() == Copy.Purpose.RESTORE) {
            template.note(idleNote(template.copy(), "ALTER SYSTEM RESET and a restart turn"));
        }
        if (template.copy().purpose() != Copy.Purpose.MIGRATION) {
            // ALTER SYSTEM cannot override a flag.
            template.rewrite(text -> WORKERS.matcher(text)
                    .replaceAll(found -> found.group(1) + "0")
                    .replaceAll("(cron\\.launch_active_jobs=)\\w+", "$1off"));
        }
        return archived;
    }

    /** Says which settings a restored cluster has off. {@code how} is the subject of "... them on again". */
    public static String idleNote(Copy copy, String how) {
        return copy.title() + " runs no subscription or scheduled job, as it has these settings off where they exist: "
                + Names.list(IDLE.keySet()) + "; " + how + " them on again";
    }

    /** Also renames archive_command to a custom parameter, so that whoever turns archiving on again does not write to the source's archive. */
    public static String withoutArchiving(String text) {
        return ARCHIVE_COMMAND.matcher(withArchiveModeOff(text)).replaceAll("source.$0");
    }

    /** Keeps a boolean a boolean, so that JSON stays valid. */
    private static String withArchiveModeOff(String text) {
        return ARCHIVE_MODE.matcher(text).replaceAll(found -> {
            int group = found.group(1) != null ? 1 : 3;
            String value = found.group(group + 1).toLowerCase(Locale.ROOT);
            return Matcher.quoteReplacement(
                    value.matches("off|false|no|0")
                            ? found.group()
                            : found.group(group) + (value.equals("true") ? "false" : "off"));
        });
    }

    /** A setting in the data directory stays behind. One that comes from the image would apply to the copy. */
    private void requireNoHiddenArchiving(CopyTemplate template, ComponentState source) {
        String query = """
                sql postgres -c "select 'hidden archiving' from pg_settings where name = 'archive_mode' and setting <> 'off'
                  and (source = 'command line' or not starts_with(sourcefile, current_setting('data_directory')))"
                """;
        if (!Probes.onEach(
                        source.running(container),
                        pod -> PostgresServer.lines(
                                        PostgresServer.run(
                                                source, pod, container, "archiving", query, Duration.ofSeconds(15)),
                                        "hidden")
                                .stream()
                                .findFirst())
                .isEmpty()) {
            throw template.refusal(
                    "the image of container " + container,
                    "turns archive_mode on, so the copy would write to the source's WAL archive; set archive_mode in a flag or a mounted file instead");
        }
    }

    @Override
    public Optional<Pending> secure(ComponentState state, Pod member, Copy copy, Duration age) {
        return secure(state, member, copy, age, () -> restart(state, member));
    }

    /** Stops PostgreSQL, which usually ends its container, and the kubelet restarts that. If the pod were deleted, a Deployment would start a second server on the same files. */
    private void restart(ComponentState state, Pod member) {
        if (Probes.ifResponds(() -> PostgresServer.run(state, member, container, "restart", FUNCTIONS + "stop", LIMIT))
                .orElse("")
                .contains("stays stopped")) {
            state.podResource(member).withGracePeriod(1).delete();
        }
    }

    /** As {@link #secure}, with the given way to restart PostgreSQL. */
    public Optional<Pending> secure(ComponentState state, Pod member, Copy copy, Duration age, Runnable restart) {
        Map<String, String> wanted = new TreeMap<>(copy.purpose() == Copy.Purpose.MIGRATION ? Map.of() : IDLE);
        wanted.put("archive_mode", "off");
        State seen = ask(state, member, wanted);
        String name = Pods.name(member);
        if (seen.local()) {
            return Pending.of(name + " is being initialised");
        }
        Copyable.requireOwnData(member, seen.age(), age);
        if (seen.archived() > 0 || !seen.overridden().isEmpty()) {
            throw new PermanentFailure(name
                    + (seen.archived() > 0
                            ? " has archived WAL, possibly into the source's archive"
                            : " has " + Names.list(seen.overridden()) + " on its command line")
                    + ", through a setting that is not in its template" + Failures.NEXT
                    + "move that setting from the image to a flag or a mounted file");
        } else if (seen.wrong().isEmpty()) {
            return Optional.empty();
        }
        Stream<String> changes = seen.wrong().stream()
                .map(setting -> "alter system set " + setting + " = '" + wanted.get(setting) + "'");
        // The shutdown would archive the current segment.
        Stream<String> archiver = Stream.of("alter system set archive_command = ''")
                .filter(any -> seen.wrong().contains("archive_mode"));
        run(
                state,
                member,
                "sql postgres"
                        + Stream.of(changes, archiver, Stream.of("select pg_reload_conf()"))
                                .flatMap(each -> each)
                                .map(statement -> " -c " + Scripts.quote(statement))
                                .collect(Collectors.joining()),
                LIMIT);
        if (seen.restart()) {
            restart.run();
        }
        return Pending.of(name + " is applying " + Names.list(seen.wrong()));
    }

    public State ask(ComponentState state, Pod member, Map<String, String> wanted) {
        String query = """
                with wrong as (select name, source, context from pg_settings join json_each_text('%s') on key = name where setting <> value)
                select json_build_object(
                  'age', (select extract(epoch from now())::bigint - (system_identifier >> 32 & 4294967295) from pg_control_system()),
                  'local', current_setting('listen_addresses') in ('', '127.0.0.1'),
                  'archived', (select archived_count from pg_stat_archiver),
                  'wrong', array(select name from wrong),
                  'overridden', array(select name from wrong where source = 'command line'),
                  'restart', exists (select from wrong where context = 'postmaster'))
                """.formatted(Payloads.json().valueToTree(wanted).toString());
        return PostgresServer.fromJson(
                Pods.name(member),
                run(state, member, "sql postgres -c " + Scripts.quote(query), LIMIT)
                        .output(),
                State.class);
    }

    @Override
    public void empty(ComponentState state, Pod primary) {
        run(state, primary, "empty", LIMIT);
    }

    @Override
    public void detach(ComponentState state, Pod primary) {
        run(state, primary, "detach", LIMIT);
    }

    @Override
    public int port(ComponentState state, Pod member) {
        return Integer.parseInt(run(state, member, "sed -n 4p \"$data/postmaster.pid\"", LIMIT)
                .output()
                .strip());
    }

    @Override
    public Contents contents(ComponentState state, Pod primary, boolean exact, Duration limit) {
        return Contents.parse(run(state, primary, "contents " + (exact ? Long.MAX_VALUE : COUNTED_BYTES), limit)
                .errors());
    }

    @Override
    public Optional<String> damage(ComponentState state, Pod primary, Duration limit) {
        List<String> damaged = Contents.parse(
                        run(state, primary, "damaged", limit).errors())
                .rows()
                .keySet()
                .stream()
                .limit(3)
                .map(Contents.Item::toString)
                .toList();
        return damaged.isEmpty()
                ? Optional.empty()
                : Optional.of("amcheck finds damage in the indexes " + Names.list(damaged));
    }

    /** psql exits with 1 or 3 after an error in the SQL, which a retry would repeat. */
    private PodShell.Result run(ComponentState state, Pod pod, String command, Duration limit) {
        PodShell.Result result =
                Scripts.run(state, pod, container, "copy", PostgresServer.FIND + FUNCTIONS + command, limit);
        if (result.succeeded()) {
            return result;
        }
        String failure = "psql failed in " + Pods.name(pod) + "; " + Redactor.quote(result.errors());
        throw result.errors().contains("ERROR:") || result.foundNoProgram()
                ? new PermanentFailure(failure)
                : new IllegalStateException(failure);
    }
}
