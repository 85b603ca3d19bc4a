package dev.dbops.engine.mysql;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.component.DebugContainer;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Rebuilds a member with MySQL's clone plugin. If mysqld cannot start, its data directory is first emptied so that it reinitialises. */
record Cloning(Client client, Function<ComponentState, Group> groups) implements Rebuilder {
    private static final String CLONE = Scripts.read(Cloning.class, "clone.sh");
    private static final String EMPTY = Scripts.read(Cloning.class, "empty.sh");

    /** The pod annotation that holds a rebuild's ID and start time, so that its clone is not confused with an earlier one in clone_status. */
    private static final String SINCE = "dbops.dev/clone-since";

    private static final Duration TIME_TO_BEGIN = Duration.ofMinutes(3);
    private static final Duration LIMIT = Duration.ofSeconds(40);

    /** The MySQL error code for a clone that succeeded, but after which mysqld cannot restart itself. Kubernetes restarts it instead. */
    private static final int DONE_AND_STOPPING = 3707;

    private static final String PROGRESS = """
            USE performance_schema;
            SELECT 'clone', JSON_OBJECT('began', FLOOR(UNIX_TIMESTAMP(BEGIN_TIME)), 'failed', STATE = 'Failed', 'done', STATE = 'Completed', 'error', ERROR_MESSAGE,
              'dropped', EXISTS (SELECT 1 FROM clone_progress WHERE STAGE = 'DROP DATA' AND STATE = 'Completed'),
              'bytes', (SELECT SUM(DATA) FROM clone_progress), 'total', (SELECT SUM(ESTIMATE) FROM clone_progress)) FROM clone_status;
            """;
    private static final String PLUGIN = """
            SELECT 'plugin', PLUGIN_STATUS FROM information_schema.PLUGINS WHERE PLUGIN_NAME = 'clone';
            """;

    /** SQL that lists the names of this database's tablespaces, schemas and logs, so that empty.sh can recognise their files. */
    private static final String FILE_NAMES = """
            SELECT SUBSTRING_INDEX(SUBSTRING(PATH, 3), '/', 1) FROM INNODB_DATAFILES WHERE PATH LIKE './%' GROUP BY 1;
            SELECT SCHEMA_NAME FROM SCHEMATA;
            SELECT SUBSTRING_INDEX(VARIABLE_VALUE, '/', -1) FROM performance_schema.global_variables
              WHERE VARIABLE_NAME IN ('log_error', 'slow_query_log_file', 'general_log_file', 'log_bin_index', 'relay_log_index');
            """;

    private record Progress(
            long began, boolean failed, boolean done, String error, boolean dropped, long bytes, long total) {}

    @Override
    public String means() {
        return "the clone plugin";
    }

    @Override
    public Optional<Obstacle> obstacle(Replica replica) {
        ComponentState state = replica.state();
        Grouped donor = groups.apply(state).primary().orElseThrow();
        String overTheNetwork = Client.piped(PLUGIN) + " --protocol=tcp --get-server-public-key --host="
                + Scripts.quote(replica.primary().getStatus().getPodIP()) + " --port="
                + donor.status().port();
        Client.Reply fromDonor = client.shell(state, replica.primary(), overTheNetwork, LIMIT);
        if (!fromDonor.result().succeeded()) {
            return Obstacle.of("root must be able to log in to " + donor.pod()
                    + " over the network to clone its data, but " + fromDonor.describeError());
        } else if (!hasPlugin(fromDonor)) {
            return Obstacle.of(
                    donor.pod()
                            + " has not loaded the clone plugin, which a rebuild uses to copy the data; add plugin_load_add=mysql_clone.so to its option file");
        } else if (replica.reachable()) {
            boolean lacksPlugin = groups.apply(state).member(replica.name()).isPresent()
                    && !hasPlugin(client.run(state, replica.pod(), PLUGIN));
            return lacksPlugin
                    ? Obstacle.of(
                            "it has not loaded the clone plugin, which a rebuild uses to copy the data; add plugin_load_add=mysql_clone.so to its option file")
                    : Optional.empty();
        }
        String directory = directory(replica, donor);
        PodExec primary = new PodExec(state, replica.primary(), client.container());
        return onlyPersisted(Options.read(primary, Options.Depth.READ, Map.of(), List.of()))
                .or(() -> mountedBelow(Pods.container(replica.pod(), client.container()), directory))
                .or(() -> replica.debugContainer().obstacle(List.of(directory)));
    }

    /**
     * Blocks the rebuild if a Group Replication setting is set only by SET PERSIST, because emptying the data directory would delete it.
     * The broken member cannot be queried, so the primary's options stand in for its own.
     */
    static Optional<Obstacle> onlyPersisted(Options primary) {
        return Options.OF_GROUP.stream()
                .filter(name -> primary.persisted(name).isPresent()
                        && primary.given(name).isEmpty())
                .findFirst()
                .map(name -> new Obstacle("it is not running, and " + name
                        + " is set only by SET PERSIST. The rebuild would delete that setting, so the member could not rejoin its group;"
                        + " put the group's settings in the option file first"));
    }

    static Optional<Obstacle> mountedBelow(Container container, String directory) {
        return container.getVolumeMounts().stream()
                .map(mount -> mount.getMountPath().replaceAll("/+$", ""))
                .filter(path -> path.startsWith(directory + "/") && !path.startsWith(directory + "/."))
                .findFirst()
                .map(path -> new Obstacle("another volume is mounted in its data directory, at " + path
                        + ", which dbops does not empty; mount that volume elsewhere first"));
    }

    @Override
    public void discard(Replica replica) {
        ComponentState state = replica.state();
        Grouped donor = groups.apply(state).primary().orElseThrow();
        if (!replica.reachable()) {
            empty(replica, client, directory(replica, donor));
            return;
        }
        long since = markStart(replica);
        Duration limit = Heartbeat.spentInAll().plus(TIME_TO_BEGIN);
        new Wait(
                        replica.name() + " to start its clone",
                        limit,
                        "check that pod's MySQL log with kubectl logs",
                        List.of())
                .until(() -> {
                    Progress progress = progress(state, replica.pod()).orElse(null);
                    if (progress == null || progress.began() < since) {
                        begin(state, replica.pod(), replica.primary(), donor);
                        return Finding.notYet("it still has its old data");
                    }
                    abortIfFailed(state, replica.pod(), progress);
                    return progress.dropped()
                            ? Finding.found(true)
                            : Finding.<Boolean>notYet("it still has its old data");
                });
    }

    /** Starts emptying the replica's data directory. The primary says which files belong to the database. */
    static void empty(Replica replica, Client ofPrimary, String directory) {
        String listed = ofPrimary
                .runPastErrors(replica.state(), replica.primary(), FILE_NAMES)
                .output();
        if (listed.isBlank()) {
            throw new IllegalStateException(Pods.name(replica.primary()) + " did not list its files");
        }
        Stream<String> names = listed.lines()
                .flatMap(name -> Stream.of(name, replica.ownFormOf(name)))
                .distinct();
        DebugContainer debugContainer = replica.debugContainer();
        debugContainer.start(
                EMPTY,
                Stream.concat(Stream.of(debugContainer.path(directory)), names).toList());
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        Group group = groups.apply(state);
        if (group.all(Server.Other.class).anyMatch(server -> server.pod().equals(member))
                && state.pod(member).filter(RoleBlind::pastStartup).isPresent()) {
            throw new PermanentFailure(
                    member + " has been reinitialised, but its pod did not configure it for Group Replication"
                            + Failures.NEXT
                            + "add the Group Replication plugin and the group_replication_* settings to its option file, and rebuild it again");
        }
        if (group.member(member).filter(found -> !found.inGroup()).isEmpty()) {
            return Optional.empty();
        }
        Pod pod = state.pod(member).orElseThrow();
        Progress progress = progress(state, pod).orElse(null);
        if (progress == null) {
            begin(state, pod, primary, group.primary().orElseThrow());
            return Optional.of(new CopyProgress("is starting its clone"));
        }
        abortIfFailed(state, pod, progress);
        if (progress.done()) {
            client.joinGroup(state, pod);
            return Optional.empty();
        }
        return Optional.of(CopyProgress.ofBytes(progress.bytes(), progress.total()));
    }

    private void begin(ComponentState state, Pod pod, Pod primary, Grouped donor) {
        String script = "host=" + Scripts.quote(primary.getStatus().getPodIP()) + " port="
                + donor.status().port() + "\n" + CLONE;
        String output = client.shell(state, pod, script, LIMIT).output();
        Client.SqlError error = Client.SqlError.in(output).orElse(null);
        if (error != null
                && error.code() != DONE_AND_STOPPING
                && !error.ofConnection()
                && !error.words().contains("already under way")
                && !error.groupIsBusy()) {
            abort(state, pod, error.words());
        }
    }

    private void abortIfFailed(ComponentState state, Pod pod, Progress progress) {
        if (progress.failed()) {
            abort(state, pod, progress.error());
        }
    }

    /** Makes the member read-only and fails the rebuild. The member stays out of the group, because its data may be gone. */
    private void abort(ComponentState state, Pod pod, String words) {
        client.run(state, pod, "SET GLOBAL super_read_only = ON;");
        throw new PermanentFailure("the clone on " + Pods.name(pod) + " failed: "
                + Redactor.line(words)
                + "; it stays out of the group, in offline_mode, until it is rebuilt or restarted");
    }

    /** Records the rebuild's start time in a pod annotation, unless an earlier attempt already has, and returns the recorded time. */
    private long markStart(Replica replica) {
        Grouped member = groups.apply(replica.state())
                .member(replica.name())
                .orElseThrow(() -> new IllegalStateException(replica.name() + " does not respond"));
        long now = member.status().clock();
        String stem = replica.key() + " ";
        Pod marked = Patch.merge(replica.state().api().resource(replica.pod()), (pod, patch) -> {
            if (!Pods.annotation(pod, SINCE).orElse("").startsWith(stem)) {
                patch.annotate(SINCE, stem + now);
            }
        });
        return Long.parseLong(Pods.annotation(marked, SINCE).orElseThrow().substring(stem.length()));
    }

    private Optional<Progress> progress(ComponentState state, Pod pod) {
        return client.run(state, pod, PROGRESS).required().json("clone", Progress.class);
    }

    private static boolean hasPlugin(Client.Reply reply) {
        return "ACTIVE".equals(reply.rows().get("plugin"));
    }

    private static String directory(Replica replica, Grouped donor) {
        return replica.ownFormOf(donor.fact("datadir")).replaceAll("/+$", "");
    }
}
