package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.component.DebugContainer;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Rebuilds a Redis replica by forcing a full sync. If the replica cannot start, deletes its RDB and append-only files instead. */
record FullSync(RedisCli cli) implements Rebuilder {
    private static final String REMOVE = Scripts.read(FullSync.class, "remove-files.sh");

    @Override
    public String means() {
        return "a full sync";
    }

    @Override
    public Optional<Obstacle> obstacle(Replica replica) {
        return replica.reachable()
                ? Optional.empty()
                : replica.debugContainer().obstacle(directories(replica, primary(replica)));
    }

    @Override
    public void discard(Replica replica) {
        if (replica.reachable()) {
            resync(replica);
            return;
        }
        DebugContainer debugContainer = replica.debugContainer();
        ServerDetails primary = primary(replica);
        List<String> directories = directories(replica, primary);
        String snapshot = fileName(replica, primary, "dbfilename");
        String aof = fileName(replica, primary, "appendfilename");
        List<String> paths = directories.stream().map(debugContainer::path).toList();
        debugContainer.start(REMOVE, List.of(paths.get(0), snapshot, aof, paths.get(1)));
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        return state.pod(member)
                .filter(pod -> Pods.running(pod, cli.containerName()))
                .map(pod -> Server.ask(state, pod, cli).info())
                .filter(info -> info.number("master_sync_in_progress") != 0)
                .map(info -> CopyProgress.ofBytes(
                        info.number("master_sync_read_bytes"), info.number("master_sync_total_bytes")));
    }

    /** Forces a full sync by promoting the replica, which changes its replication ID, and demoting it in the same MULTI, so that no client sees it. */
    private void resync(Replica replica) {
        Server own = Server.ask(replica.state(), replica.pod(), cli);
        Server primary = primary(replica).server();
        if (own.isPrimary()) {
            throw new IllegalStateException(replica.name() + " says that it is a primary");
        }
        // With no Sentinel to correct it later, the replica must keep the name that it knows its primary by.
        boolean follows = replica.seen().hasFixedRoles()
                || (own.linkUp() && primary.isAt(own.info().text("master_host")));
        String host = follows ? own.info().text("master_host") : primary.host();
        String port = follows ? own.info().text("master_port") : primary.port();
        String replicaOf = "REPLICAOF " + Reply.quote(host) + " " + Reply.quote(port);
        String commands = Scripts.quote(List.of("MULTI", "REPLICAOF NO ONE", replicaOf, "EXEC"));
        String answers = cli.ask(
                replica.state(), replica.pod(), "printf '%s\\n' " + commands + " | call 127.0.0.1 \"$port\" --csv");
        Optional<String> error = answers.lines()
                .flatMap(line -> Stream.ofNullable(Reply.parse(line).error()))
                .findFirst();
        if (error.isPresent() && !error.get().matches("(LOADING|BUSY).*")) {
            throw new PermanentFailure(replica.name() + " refuses REPLICAOF: " + Redactor.line(error.get()));
        } else if (!answers.strip().endsWith("\"OK\",\"OK\"")) {
            throw new IllegalStateException(replica.name() + " did not accept REPLICAOF: "
                    + error.map(Redactor::line).orElse("no reply"));
        }
    }

    private ServerDetails primary(Replica replica) {
        Pod pod = replica.primary();
        Container container = Pods.container(pod, KnownDatabase.REDIS.containerIn(pod, cli.containerName()));
        return ServerDetails.ask(
                replica.state(),
                pod,
                replica.seen().primary().isPresent() ? cli : new RedisCli(container, Redis.USUAL_PORT));
    }

    /** Returns the replica's data directory, and the directory of its append-only files, which may be on another volume. */
    private static List<String> directories(Replica replica, ServerDetails primary) {
        return primary.directory().stream()
                .map(replica::ownFormOf)
                .flatMap(path -> Stream.of(path, path + "/" + fileName(replica, primary, "appenddirname")))
                .toList();
    }

    /** Returns the file name that a setting such as dbfilename gives, or Redis' default if CONFIG is disabled or the setting does not exist. */
    private static String fileName(Replica replica, ServerDetails primary, String setting) {
        String name = primary.settings().getOrDefault(setting, "");
        return name.matches("[^/]*[^/.][^/]*") ? replica.ownFormOf(name) : Defaults.KNOWN.getOrDefault(setting, "");
    }
}
