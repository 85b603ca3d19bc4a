package dev.dbops.engine.mysql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Survey;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.container.Containers;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.StartupMarkers;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.PlainServer;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.ServerStatus;
import dev.dbops.spi.SettingsDriver;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL or MariaDB outside a group: one server, or a primary with classic replicas. */
record PlainMySql(Container container, Client client, Function<ComponentState, Group> groups) implements PlainServer {
    private static final String REPLICATION = Scripts.read(PlainMySql.class, "replication.sh");
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final StartupSigns SIGNS = new StartupSigns(
            Pattern.compile("(?i)change\\s+(master|replication\\s+source)\\s+to|MARIADB_MASTER_HOST"),
            Pattern.compile(
                    "(?i)mysqldump|mariadb-dump|xtrabackup|maria(db-)?backup|clone\\s+instance|_SLAVE_DUMP=(true|yes)"));

    private static final String WRITE_BLOCKS = "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('tx_read_only', '"
            + String.join("', '", WriteBlock.NAMES) + "');";

    @Override
    public ServerStatus status(ComponentState state, Pod pod, String itsContainer) {
        return parse(
                Pods.name(pod),
                new Client(itsContainer).shell(state, pod, REPLICATION, LIMIT),
                RoleBlind.pastStartup(pod));
    }

    static ServerStatus parse(String pod, Client.Reply reply, boolean pastStartup) {
        List<Map<String, String>> results = Stream.of(reply.output().split("(?m)^@$", -1))
                .map(PlainMySql::fields)
                .toList();
        Map<String, String> all = fields(reply.output());
        String version = all.get("own_version");
        if (version == null) {
            Server.Unresponsive silent = Server.Unresponsive.of(pod, reply, pastStartup);
            return new ServerStatus.Silent(pod, silent.why(), silent.permanent());
        } else if (!all.getOrDefault("own_group", "NULL").matches("NULL|") || "1".equals(all.get("own_galera"))) {
            return new ServerStatus.Managed(pod, "runs a group or a Galera cluster");
        } else if ("1".equals(all.get("own_local")) && !pastStartup) {
            return new ServerStatus.Silent(pod, "it is being initialised", false);
        }
        var build = new ServerStatus.Build(
                version.replaceFirst("(?<=-MariaDB).*|-(?!MariaDB).*", ""),
                ServerVersion.opening(ServerVersion.of(version).stream().toList())
                        .orElse(null));
        String id = all.getOrDefault("own_uuid", all.getOrDefault("own_id", ""));
        Map<String, String> channel = results.stream()
                .filter(result -> result.containsKey("Replica_IO_Running"))
                .findFirst()
                .orElse(null);
        if (channel == null) {
            return new ServerStatus.Primary(pod, build, id, position(all, "File", "Position"), null);
        }
        // A delayed replica is behind on purpose, so what it has received counts.
        boolean delayed = number(channel, "SQL_Delay") > 0;
        String source = channel.getOrDefault("Source_UUID", channel.getOrDefault("Source_Server_Id", ""))
                .replaceFirst("^0$", "");
        return new ServerStatus.Replica(
                pod,
                build,
                id,
                source,
                delayed
                        ? position(channel, "Source_Log_File", "Read_Source_Log_Pos")
                        : position(channel, "Relay_Source_Log_File", "Exec_Source_Log_Pos"),
                Lag.Unit.SECONDS.of(number(channel, "Seconds_Behind_Source") - number(channel, "SQL_Delay")),
                problem(reply.output()));
    }

    /** Returns why any of the server's channels is not replicating, or null if all are. */
    private static @Nullable String problem(String output) {
        boolean applying = output.lines().noneMatch(line -> line.matches("Replica_SQL_Running: (?!Yes).*"));
        if (applying && output.lines().noneMatch(line -> line.matches("Replica_IO_Running: (?!Yes).*"))) {
            return null;
        }
        String error = Pattern.compile("(?m)^Last_" + (applying ? "IO" : "SQL") + "_Errno: ([1-9]\\d*)$")
                .matcher(output)
                .results()
                .map(found -> " (error " + found.group(1) + "; see SHOW REPLICA STATUS)")
                .findFirst()
                .orElse("");
        return (applying ? "is not connected to its primary" : "has stopped applying its primary's changes") + error;
    }

    private static Map<String, String> fields(String text) {
        return text.lines()
                .map(line -> line.split(": ", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, later) -> first));
    }

    /** Keeps only the number of the log file, padded so that it sorts. A Deployment's pods may each name their files differently. */
    private static ServerStatus.Position position(Map<String, String> fields, String file, String offset) {
        return new ServerStatus.Position(
                Strings.padStart(fields.getOrDefault(file, "").replaceFirst(".*\\.", ""), 12, '0'),
                number(fields, offset));
    }

    private static long number(Map<String, String> fields, String name) {
        return requireNonNullElse(Longs.tryParse(fields.getOrDefault(name, "")), 0L);
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        List<Hazard> blocks = state.primaryPod(seen).stream()
                .flatMap(pod -> client.run(state, pod, WRITE_BLOCKS).required().rows().entrySet().stream())
                .sorted(Map.Entry.comparingByKey())
                .flatMap(variable ->
                        WriteBlock.of(variable.getKey().replace("tx_", "transaction_"), variable.getValue()).stream())
                .limit(1)
                .map(setting -> HazardCode.BLOCKS_WRITES.of(
                        seen.primaryOr("") + ", the primary, has " + setting, "find out who set it, then turn it off"))
                .toList();
        return Survey.of(Storage.unsaved(state, client.container(), groups.apply(state)::directories), blocks);
    }

    @Override
    public StartupSigns startupSigns() {
        return SIGNS;
    }

    /** The first binary log has every write, unless the data was loaded before logging began. */
    @Override
    public boolean keepsWholeLog(ComponentState state, Pod primary, String itsContainer) {
        return new Client(itsContainer)
                .run(state, primary, "SHOW BINARY LOGS;")
                .output()
                .matches("(?s)[^\t]*\\.0*1\t.*");
    }

    @Override
    public Rebuilder rebuilder() {
        return new Reinitialising(client);
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        Optional<ServerVersion> version = running.stream()
                .limit(1)
                .flatMap(member -> groups.apply(member.state()).versions().stream())
                .findFirst();
        boolean mariaDb = version.map(ServerVersion::mariaDb)
                .orElseGet(() -> Containers.imageName(container).startsWith("mariadb"));
        return version.map(ServerVersion::validatesConfig).orElse(true)
                ? Optional.of(
                        new MySqlSettings(client, mariaDb ? MySqlSettings.Kind.MARIADB : MySqlSettings.Kind.MYSQL))
                : Optional.empty();
    }

    /** Empties a replica's data directory and replaces its pod, whose startup script then sets it up as it did the first time. */
    private record Reinitialising(Client client) implements Rebuilder {
        /** Keeps the server from touching its files, also at shutdown, when it would write a new one into the emptied directory. */
        private static final String QUIESCE =
                "STOP REPLICA; STOP SLAVE; SET GLOBAL innodb_buffer_pool_dump_at_shutdown = OFF;";

        @Override
        public String means() {
            return "the pod's own startup script";
        }

        @Override
        public Optional<Obstacle> obstacle(Replica replica) {
            String directory = directory(replica);
            return Cloning.mountedBelow(Pods.container(replica.pod(), client.container()), directory)
                    .or(() -> replica.debugContainer().obstacle(List.of(directory)))
                    .or(() -> StartupMarkers.obstacle(replica.state(), List.of(directory)));
        }

        @Override
        public void discard(Replica replica) {
            String directory = directory(replica);
            if (replica.reachable()) {
                client.runPastErrors(replica.state(), replica.pod(), QUIESCE);
            }
            Cloning.empty(replica, ofPrimary(replica), directory);
        }

        @Override
        public boolean needsNewPod() {
            return true;
        }

        @Override
        public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
            return Optional.empty();
        }

        private String directory(Replica replica) {
            String query = "SELECT @@datadir;";
            String own = replica.reachable()
                    ? client.run(replica.state(), replica.pod(), query).output()
                    : "";
            String path = own.isBlank()
                    ? replica.ownFormOf(ofPrimary(replica)
                            .run(replica.state(), replica.primary(), query)
                            .required()
                            .output())
                    : own;
            return path.strip().replaceAll("/+$", "");
        }

        private Client ofPrimary(Replica replica) {
            return new Client(KnownDatabase.MYSQL.containerIn(replica.primary(), client.container()));
        }
    }
}
