package dev.dbops.engine.postgres;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.FixedRolesKind;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.StartupMarkers;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.Copyable;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.PlainServer;
import dev.dbops.spi.Poolable;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.ServerStatus;
import dev.dbops.spi.SettingsDriver;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PostgreSQL with no manager: one server, or a primary with streaming standbys. */
public record PlainPostgres(String container) implements PlainServer {
    public static final EngineKind KIND = new FixedRolesKind(
            "postgresql",
            KnownDatabase.POSTGRESQL,
            UnmanagedPostgres::new,
            container -> new PlainPostgres(container.getName()));

    private static final String STATUS = Scripts.read(PlainPostgres.class, "status.sh");
    private static final String SHUTDOWN = Scripts.read(PlainPostgres.class, "shutdown.sh");
    private static final String SIGNAL =
            "[ ! -f \"$data/PG_VERSION\" ] || [ -e \"$data/standby.signal\" ] || [ -e \"$data/recovery.conf\" ] || echo missing signal";
    private static final Duration LIMIT = Duration.ofSeconds(35);
    private static final Duration CHECKPOINT_LIMIT = Duration.ofSeconds(100);
    private static final Pattern CLONES = Pattern.compile("pg_basebackup|_REPLICATION_MODE=(slave|replica)");

    /** Matches psql's last error if the container's credentials are not a superuser's. */
    private static final Pattern DENIED = Pattern.compile(
            "authentication failed|no password supplied|does not exist|no pg_hba.conf entry|permission denied|must be (superuser|a member)");

    /**
     * The output of status.sh.
     *
     * @param initialising whether it listens as an image's temporary server does, while the entry point sets the database up
     * @param backlog how much of the WAL that its source has announced a standby has yet to replay
     */
    record Status(
            String version,
            int versionNumber,
            boolean initialising,
            boolean standby,
            String system,
            long timeline,
            long lsn,
            long backlog,
            boolean streaming,
            boolean paused,
            String standbyNames) {}

    @Override
    public ServerStatus status(ComponentState state, Pod pod, String itsContainer) {
        return parse(
                Pods.name(pod),
                Scripts.run(state, pod, itsContainer, "status", PostgresServer.FIND + STATUS, LIMIT),
                RoleBlind.pastStartup(pod));
    }

    static ServerStatus parse(String pod, PodShell.Result result, boolean pastStartup) {
        List<String> managers = PostgresServer.lines(result.output(), "manager");
        List<String> json = PostgresServer.lines(result.output(), "status");
        if (!managers.isEmpty()) {
            return new ServerStatus.Managed(pod, "runs PostgreSQL under " + managers.get(0));
        } else if (json.isEmpty()) {
            String last = result.errors()
                    .lines()
                    .filter(line -> line.matches("(psql|ERROR|PostgreSQL).*"))
                    .reduce("", (earlier, later) -> later);
            boolean absent = last.startsWith("PostgreSQL is not running");
            String why = absent
                    ? "PostgreSQL is not running"
                    : result.foundNoProgram() ? "its image has no shell or no psql" : Redactor.line(last);
            return new ServerStatus.Silent(
                    pod, why, result.foundNoProgram() || DENIED.matcher(last).find() || (absent && pastStartup));
        }
        Status status = PostgresServer.fromJson(pod, json.get(0), Status.class);
        var build = new ServerStatus.Build(status.version(), PostgresServer.versions(status.versionNumber()));
        var position = new ServerStatus.Position("", status.lsn());
        String history = status.system() + "/" + status.timeline();
        if (status.initialising() && !pastStartup) {
            return new ServerStatus.Silent(pod, "it is being initialised", false);
        } else if (status.standby()) {
            String problem = status.paused()
                    ? "has its WAL replay paused"
                    : status.streaming() ? null : "is not streaming from a primary";
            return new ServerStatus.Replica(
                    pod, build, "", history, position, Lag.Unit.BYTES.of(status.backlog()), problem);
        }
        int needed = PostgresSurvey.standbysNeeded(status.standbyNames());
        return new ServerStatus.Primary(
                pod,
                build,
                history,
                position,
                needed == 0 ? null : new Survey.WriteQuorum(needed + 1, "synchronous_standby_names"));
    }

    @Override
    public Optional<Copyable> copyable() {
        return Optional.of(new PostgresCopy(container));
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        List<PostgresServer> servers =
                Parallel.map(state.answering(seen), pod -> PostgresServer.ask(state, pod, container));
        List<MemberHazard> atStart = servers.stream()
                .flatMap(server -> PostgresSurvey.nextStart(server)
                        .map(hazard -> new MemberHazard(server.name(), Survey.Event.NEXT_START, hazard))
                        .stream())
                .toList();
        // No standby is ever promoted, so what only the primary has is no hazard.
        Optional<PostgresSurvey> primary = PostgresSurvey.of(seen, servers, slot -> true, "")
                .map(all -> new PostgresSurvey(all.primary(), List.of(), slot -> true, ""));
        Map<String, String> unsaved = Storage.unsaved(
                state,
                container,
                pod -> servers.stream()
                        .filter(server -> server.name().equals(Pods.name(pod)))
                        .findFirst()
                        .map(PostgresServer::directories)
                        .orElseGet(() -> UnmanagedPostgres.directories(state, pod, container)));
        return new Survey(
                        unsaved,
                        primary.map(PostgresSurvey::hazards).orElse(List.of()),
                        null,
                        primary.flatMap(PostgresSurvey::writesAwait).orElse(null),
                        null,
                        atStart)
                .plusMemberHazards(promotions(state, seen));
    }

    /** Finds the standbys that a restart would turn into primaries. */
    private List<MemberHazard> promotions(ComponentState state, Component seen) {
        List<String> standbys = seen.namesWhere(member -> member.role() == Role.REPLICA);
        return state.answering(seen).stream()
                .filter(pod -> standbys.contains(Pods.name(pod)))
                .filter(pod -> !PostgresServer.lines(
                                PostgresServer.run(state, pod, container, "signal", SIGNAL, LIMIT), "missing")
                        .isEmpty())
                .map(Pods::name)
                .map(name -> new MemberHazard(
                        name,
                        Survey.Event.NEXT_START,
                        HazardCode.DATA_LOSS.of(
                                name + " has no standby.signal, so it would start as a second primary",
                                "create that file in its data directory first")))
                .toList();
    }

    @Override
    public StartupSigns startupSigns() {
        return new StartupSigns(CLONES, CLONES);
    }

    @Override
    public void prepareShutdown(ComponentState state, Pod pod) {
        PostgresServer.run(state, pod, container, "shutdown", SHUTDOWN, CHECKPOINT_LIMIT);
    }

    @Override
    public Rebuilder rebuilder() {
        return new Recloning(container);
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.of(new PlainPostgresSettings());
    }

    @Override
    public Optional<Poolable> poolable() {
        return Optional.of(Poolable.PLAIN); // prepareShutdown has run the checkpoint
    }

    /** Empties a standby's directories and replaces its pod, whose startup script then runs pg_basebackup. */
    private record Recloning(String container) implements Rebuilder {
        /** A standby that neither replays nor has dirty buffers does not crash when its files go, so its container does not restart meanwhile. */
        private static final String QUIESCE =
                "sql postgres -c 'select pg_wal_replay_pause()'; sql_limit=90s sql postgres -c checkpoint";

        @Override
        public String means() {
            return "the pod's own pg_basebackup";
        }

        @Override
        public Optional<Obstacle> obstacle(Replica replica) {
            List<String> directories = directories(replica);
            return replica.debugContainer()
                    .obstacle(directories)
                    .or(() -> StartupMarkers.obstacle(replica.state(), directories))
                    .or(() -> CloneSlot.of(replica, container).flatMap(CloneSlot::obstacle));
        }

        @Override
        public void discard(Replica replica) {
            List<String> directories = directories(replica);
            PostgresServer primary = primary(replica);
            if (replica.reachable()) {
                PostgresServer.run(replica.state(), replica.pod(), container, "quiesce", QUIESCE, CHECKPOINT_LIMIT);
            }
            CloneSlot.of(replica, container).ifPresent(CloneSlot::drop);
            DataDirectory.empty(replica.debugContainer(), directories, primary);
        }

        @Override
        public boolean needsNewPod() {
            return true;
        }

        @Override
        public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
            return PostgresServer.copyProgress(
                    state, primary, KnownDatabase.POSTGRESQL.containerIn(primary, container));
        }

        /**
         * Returns the standby's data directory, then those outside it. If the standby cannot tell, they are derived from the primary's. An
         * empty pg_wal must not be left inside, or the pod would take the data directory for a database.
         */
        private List<String> directories(Replica replica) {
            List<String> own = UnmanagedPostgres.directories(replica.state(), replica.pod(), container);
            List<String> derived = outermost(primary(replica).directories()).stream()
                    .map(replica::ownFormOf)
                    .toList();
            return own.size() > 1
                    ? outermost(own)
                    : Stream.concat(own.stream(), derived.stream().skip(own.size()))
                            .toList();
        }

        private static List<String> outermost(List<String> directories) {
            return directories.stream()
                    .filter(path -> !path.startsWith(directories.get(0) + "/"))
                    .toList();
        }

        private PostgresServer primary(Replica replica) {
            return PostgresServer.ask(
                    replica.state(),
                    replica.primary(),
                    KnownDatabase.POSTGRESQL.containerIn(replica.primary(), container));
        }
    }
}
