package dev.dbops.engine.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Bytes;
import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.component.DebugContainer;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Rebuilds a member by emptying its dbPath. The member stays in the replica set's configuration, so it runs an initial sync. */
record Resync(Mongosh mongosh, Function<ComponentState, ReplicaSet> sets) implements Rebuilder {
    private static final String EMPTY = Scripts.read(Resync.class, "empty.sh");
    private static final String STOP = Scripts.read(Resync.class, "stop.sh");

    private static final int FROZEN_SECONDS = 180;

    private record Freeze(String member, int seconds) {}

    private record Member(String member) {}

    private record Databases(List<String> names) {}

    @Override
    public String means() {
        return "an initial sync";
    }

    @Override
    public Optional<Obstacle> obstacle(Replica replica) {
        ReplicaSet set = sets.apply(replica.state());
        Optional<ConfigMember> member = set.configOf(replica.name());
        boolean responds = set.node(replica.name()).map(Node::options).isPresent();
        if (member.isEmpty()) {
            return Obstacle.of("it is not in the replica set's configuration; add it with rs.add()");
        } else if (member.get().arbiter()) {
            return Obstacle.of("it is an arbiter, and holds no data, so there is nothing to rebuild");
        } else if (member.get().voting() && set.voters().size() == 2) {
            return Obstacle.of(ReplicaSet.TWO_VOTES);
        } else if (runs(replica) && Pods.markedHung(replica.pod()) && !responds) {
            return Obstacle.of(
                    "it is marked as hung (dbops.dev/hung), and a hung mongod does not release its files; first replace its pod,"
                            + " with dbops restart --member " + replica.name());
        }
        List<String> directories = new ArrayList<>();
        options(replica).ifPresent(options -> {
            directories.addAll(List.of(options.directory(), options.journal()));
            directories.addAll(databaseFolders(replica, options));
        });
        return replica.debugContainer().obstacle(directories);
    }

    @Override
    public void discard(Replica replica) {
        ComponentState state = replica.state();
        StartupOptions options = options(replica).orElseThrow();
        DebugContainer debugContainer = replica.debugContainer();
        List<String> arguments = new ArrayList<>();
        arguments.add(debugContainer.path(options.directory()));
        arguments.add(debugContainer.path(options.journal()));
        arguments.add(String.valueOf(options.directoryForIndexes()));
        databaseFolders(replica, options).forEach(folder -> arguments.add(debugContainer.path(folder)));
        if (runs(replica)) {
            if (sets.apply(state).node(replica.name()).map(Node::state).equals(Optional.of(State.SECONDARY))) {
                mongosh.run(state, Mongosh.Job.FREEZE, new Freeze(Mongosh.address(replica.pod()), FROZEN_SECONDS));
            }
            String script = "directory=" + Scripts.quote(options.directory()) + "\n" + STOP;
            Scripts.run(state, replica.pod(), mongosh.container(), "yield", script, Duration.ofSeconds(30));
        }
        debugContainer.start(EMPTY, arguments);
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        return sets.apply(state)
                .node(member)
                .filter(node -> node.state() == State.STARTUP2)
                .map(node -> CopyProgress.ofBytes(node.copiedBytes(), node.bytesToCopy()));
    }

    private boolean runs(Replica replica) {
        return Pods.running(replica.pod(), mongosh.container());
    }

    private Optional<StartupOptions> options(Replica replica) {
        ReplicaSet set = sets.apply(replica.state());
        Optional<StartupOptions> own = set.node(replica.name()).map(Node::options);
        Optional<StartupOptions> primary = set.primary().map(Node::options);
        return own.or(() -> primary.map(options -> options.in(replica.ownFormOf(options.directory()))));
    }

    /** Returns the directoryPerDB directories to empty. Uses the primary's database list, so that manual backup copies are left alone. */
    private List<String> databaseFolders(Replica replica, StartupOptions options) {
        if (!options.directoryPerDb()) {
            return List.of();
        }
        Member primary = new Member(Mongosh.address(replica.primary()));
        return mongosh.ask(replica.state(), Mongosh.Job.DATABASES, primary, Databases.class).names().stream()
                .map(name -> options.directory() + "/" + folderOf(name))
                .toList();
    }

    /** Returns a database's directory name. mongod escapes each byte other than a letter, a digit or "_" as a dot and its decimal value. */
    static String folderOf(String database) {
        return Bytes.asList(database.getBytes(UTF_8)).stream()
                .map(Byte::toUnsignedInt)
                .map(code -> code < 128 && (Character.isLetterOrDigit(code) || code == '_')
                        ? Character.toString(code)
                        : (code < 10 ? ".0" : ".") + code)
                .collect(joining());
    }
}
