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
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A member that starts with no data, and is still in the set's configuration, makes an initial sync. */
record Resync(Mongosh mongosh, Function<ComponentState, ReplicaSet> sets) implements Rebuilder {
    private static final String EMPTY = Scripts.read(Resync.class, "empty.sh");
    private static final String YIELD = Scripts.read(Resync.class, "yield.sh");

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
        Optional<Seat> seat = set.seatOf(replica.name());
        if (seat.isEmpty()) {
            return Obstacle.of("it is not in the replica set's configuration; add it with rs.add()");
        } else if (seat.get().arbiter()) {
            return Obstacle.of("it is an arbiter, and holds no data");
        } else if (seat.get().voting() && set.voters().size() == 2) {
            return Obstacle.of("the replica set has two votes, and its majority needs both");
        } else if (runs(replica) && Pods.markedHung(replica.pod()) && !answers(replica)) {
            return Obstacle.of(
                    "it is marked as hung, and a hung mongod does not let go of its files; first replace its pod,"
                            + " with dbops restart --member " + replica.name());
        }
        return replica.debugContainer()
                .obstacle(launch(replica).stream()
                        .flatMap(launch -> Stream.concat(
                                Stream.of(launch.directory(), launch.journal()),
                                databaseFolders(replica, launch).stream()))
                        .toList());
    }

    @Override
    public void discard(Replica replica) {
        ComponentState state = replica.state();
        Launch launch = launch(replica).orElseThrow();
        DebugContainer debugContainer = replica.debugContainer();
        List<String> arguments = Stream.concat(
                        Stream.of(
                                debugContainer.path(launch.directory()),
                                debugContainer.path(launch.journal()),
                                String.valueOf(launch.directoryForIndexes())),
                        databaseFolders(replica, launch).stream().map(debugContainer::path))
                .toList();
        if (runs(replica)) {
            if (sets.apply(state)
                    .node(replica.name())
                    .filter(node -> node.state() == State.SECONDARY)
                    .isPresent()) {
                mongosh.run(state, Mongosh.Job.FREEZE, new Freeze(Mongosh.address(replica.pod()), FROZEN_SECONDS));
            }
            Scripts.run(
                    state,
                    replica.pod(),
                    mongosh.container(),
                    "yield",
                    "directory=" + Scripts.quote(launch.directory()) + "\n" + YIELD,
                    Duration.ofSeconds(30));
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

    private boolean answers(Replica replica) {
        return sets.apply(replica.state())
                .node(replica.name())
                .map(Node::launch)
                .isPresent();
    }

    private Optional<Launch> launch(Replica replica) {
        ReplicaSet set = sets.apply(replica.state());
        return set.node(replica.name())
                .map(Node::launch)
                .or(() -> set.primary()
                        .map(Node::launch)
                        .map(launch -> launch.in(replica.ownFormOf(launch.directory()))));
    }

    /** Only the primary's list of databases tells their folders from one that a person has filled with copies. */
    private List<String> databaseFolders(Replica replica, Launch launch) {
        if (!launch.directoryPerDb()) {
            return List.of();
        }
        Member primary = new Member(Mongosh.address(replica.primary()));
        return mongosh.ask(replica.state(), Mongosh.Job.DATABASES, primary, Databases.class).names().stream()
                .map(name -> launch.directory() + "/" + folderOf(name))
                .toList();
    }

    /** mongod writes each byte that is not a letter, a digit or an underscore as its number. */
    static String folderOf(String database) {
        return Bytes.asList(database.getBytes(UTF_8)).stream()
                .map(Byte::toUnsignedInt)
                .map(code -> code < 128 && (Character.isLetterOrDigit(code) || code == '_')
                        ? Character.toString(code)
                        : (code < 10 ? ".0" : ".") + code)
                .collect(joining());
    }
}
