package dev.dbops.engine.mysql;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Presumed;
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

/** A server that runs clones the primary over its own data. One that cannot start is emptied first, and clones once its pod has made it anew. */
record Cloning(Client client, Function<ComponentState, Group> groups) implements Rebuilder {
    private static final String CLONE = Scripts.read(Cloning.class, "clone.sh");
    private static final String EMPTY = Scripts.read(Cloning.class, "empty.sh");

    /** On a pod: a rebuild's key, and the server's clock when it began, by which its clone is told from an earlier one. */
    private static final String SINCE = "dbops.dev/clone-since";

    private static final Duration TIME_TO_BEGIN = Duration.ofMinutes(3);
    private static final Duration LIMIT = Duration.ofSeconds(40);

    /** The server has no supervisor to restart it, so it ends, and Kubernetes does. */
    private static final int DONE_AND_STOPPING = 3707;

    private static final String PROGRESS = """
            USE performance_schema;
            SELECT 'clone', JSON_OBJECT('began', FLOOR(UNIX_TIMESTAMP(BEGIN_TIME)), 'failed', STATE = 'Failed', 'done', STATE = 'Completed', 'error', ERROR_MESSAGE,
              'dropped', EXISTS (SELECT 1 FROM clone_progress WHERE STAGE = 'DROP DATA' AND STATE = 'Completed'),
              'bytes', (SELECT SUM(DATA) FROM clone_progress), 'total', (SELECT SUM(ESTIMATE) FROM clone_progress)) FROM clone_status;
            """;
    private static final String MEANS = """
            SELECT 'plugin', PLUGIN_STATUS FROM information_schema.PLUGINS WHERE PLUGIN_NAME = 'clone';
            """;

    /** What a server of this group has in its data directory, beside what every server has. */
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
        String overTheNetwork = Client.piped(MEANS) + " --protocol=tcp --get-server-public-key --host="
                + Scripts.quote(replica.primary().getStatus().getPodIP()) + " --port="
                + donor.status().port();
        Client.Reply fromDonor = client.shell(state, replica.primary(), overTheNetwork, LIMIT);
        if (!fromDonor.result().succeeded()) {
            return Obstacle.of(
                    "root must be able to log in to " + donor.pod() + " over the network, but " + fromDonor.trouble());
        } else if (!"ACTIVE".equals(fromDonor.rows().get("plugin"))) {
            return Obstacle.of(donor.pod() + " has not loaded the clone plugin");
        } else if (replica.reachable()) {
            return groups.apply(state)
                    .member(replica.name())
                    .filter(member -> !"ACTIVE"
                            .equals(client.run(state, replica.pod(), MEANS)
                                    .rows()
                                    .get("plugin")))
                    .map(member -> "it has not loaded the clone plugin")
                    .map(Obstacle::new);
        }
        String directory = directory(replica, donor);
        return onlyPersisted(Options.read(
                        NextStart.console(state, replica.primary(), client.container()),
                        Options.Depth.READ,
                        Map.of(),
                        List.of()))
                .or(() -> mountedBelow(Pods.container(replica.pod(), client.container()), directory))
                .map(Obstacle::new)
                .or(() -> replica.debugContainer().obstacle(List.of(directory)));
    }

    /** The primary stands for the member, which cannot be asked. */
    static Optional<String> onlyPersisted(Options primary) {
        return Options.OF_GROUP.stream()
                .filter(name -> primary.persisted(name).isPresent()
                        && primary.given(name).isEmpty())
                .findFirst()
                .map(name -> "it does not run, and " + name
                        + " is only persisted, among the files that would be discarded, so it could not find its group again;"
                        + " put the group's settings in the option file first");
    }

    static Optional<String> mountedBelow(Container container, String directory) {
        return container.getVolumeMounts().stream()
                .map(mount -> mount.getMountPath().replaceAll("/+$", ""))
                .filter(path -> path.startsWith(directory + "/") && !path.startsWith(directory + "/."))
                .findFirst()
                .map(path -> "it does not run, and another volume is mounted in its data directory, at " + path
                        + ", which dbops does not empty; mount that elsewhere first");
    }

    @Override
    public void discard(Replica replica) {
        ComponentState state = replica.state();
        Grouped donor = groups.apply(state).primary().orElseThrow();
        if (!replica.reachable()) {
            Stream<String> names = client.run(state, replica.primary(), FILE_NAMES)
                    .required()
                    .result()
                    .output()
                    .lines()
                    .flatMap(name -> Stream.of(name, replica.ownFormOf(name)))
                    .distinct();
            replica.debugContainer()
                    .start(
                            EMPTY,
                            Stream.concat(Stream.of(replica.debugContainer().path(directory(replica, donor))), names)
                                    .toList());
            return;
        }
        long since = since(replica);
        new Wait(
                        replica.name() + " to begin its clone",
                        Heartbeat.spentInAll().plus(TIME_TO_BEGIN),
                        "see its log",
                        List.of())
                .until(() -> {
                    Optional<Progress> progress =
                            progress(state, replica.pod()).filter(found -> found.began() >= since);
                    if (progress.isEmpty()) {
                        begin(state, replica.pod(), replica.primary(), donor);
                    }
                    progress.ifPresent(found -> requireSound(state, replica.pod(), found));
                    return Finding.unless(
                            Optional.of("it still has its old data")
                                    .filter(why ->
                                            progress.filter(Progress::dropped).isEmpty())
                                    .map(Pending::new),
                            true);
                });
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        Group group = groups.apply(state);
        if (group.all(Server.Other.class).anyMatch(server -> server.pod().equals(member))
                && state.pod(member).filter(Presumed::pastStarting).isPresent()) {
            throw new PermanentFailure(member + " has started anew, but its pod has not set it up for Group Replication"
                    + Failures.NEXT + "give it the plugin and the group's settings, and rebuild it again");
        }
        Optional<Grouped> outside =
                group.member(member).filter(found -> !found.status().inGroup());
        if (outside.isEmpty()) {
            return Optional.empty();
        }
        Pod pod = state.pod(member).orElseThrow();
        Progress progress = progress(state, pod).orElse(null);
        if (progress == null) {
            begin(state, pod, primary, group.primary().orElseThrow());
            return Optional.of(new CopyProgress("is beginning its clone"));
        }
        requireSound(state, pod, progress);
        if (progress.done()) {
            Joining.begin(state, client, pod);
            return Optional.empty();
        }
        return Optional.of(CopyProgress.ofBytes(progress.bytes(), progress.total()));
    }

    private void begin(ComponentState state, Pod pod, Pod primary, Grouped donor) {
        String script = "host=" + Scripts.quote(primary.getStatus().getPodIP()) + " port="
                + donor.status().port() + "\n" + CLONE;
        Client.Complaint.in(client.shell(state, pod, script, LIMIT).result().output())
                .filter(complaint -> complaint.code() != DONE_AND_STOPPING
                        && !complaint.ofConnection()
                        && !complaint.words().contains("already under way")
                        && !Joining.busy(complaint))
                .ifPresent(complaint -> {
                    throw failure(state, pod, complaint.words());
                });
    }

    private void requireSound(ComponentState state, Pod pod, Progress progress) {
        if (progress.failed()) {
            throw failure(state, pod, progress.error());
        }
    }

    /** It stays out of the group, as its data may be gone, and must not take writes. */
    private PermanentFailure failure(ComponentState state, Pod pod, String words) {
        client.run(state, pod, "SET GLOBAL super_read_only = ON;");
        return new PermanentFailure("the clone on " + Pods.name(pod) + " failed: "
                + Redactor.line(words)
                + "; it stays out of the group, in offline_mode, until it is rebuilt or restarted");
    }

    private long since(Replica replica) {
        long now = groups.apply(replica.state())
                .member(replica.name())
                .orElseThrow(() -> new IllegalStateException(replica.name() + " does not answer"))
                .status()
                .clock();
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

    private static String directory(Replica replica, Grouped donor) {
        return replica.ownFormOf(donor.fact("datadir")).replaceAll("/+$", "");
    }
}
