package dev.dbops.engine.mongodb;

import dev.dbops.engine.Scripts;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Replica;
import dev.dbops.spi.Site;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A member that starts with no data, and is still in the set's configuration, makes an initial sync. */
record Resync(Mongosh mongosh, Function<Site, ReplicaSet> sets) implements Rebuilder {
    private static final String EMPTY = Scripts.read(Resync.class, "empty.sh");
    private static final String YIELD = Scripts.read(Resync.class, "yield.sh");

    private static final int FROZEN_SECONDS = 180;

    private record Freeze(String member, int seconds) {}

    @Override
    public String means() {
        return "an initial sync";
    }

    @Override
    public Optional<String> obstacle(Replica replica) {
        ReplicaSet set = sets.apply(replica.site());
        Optional<Seat> seat = set.seatOf(replica.name());
        if (seat.isEmpty()) {
            return Optional.of("it is not in the replica set's configuration; add it with rs.add()");
        } else if (seat.get().arbiter()) {
            return Optional.of("it is an arbiter, and holds no data");
        } else if (seat.get().voting() && set.voters().size() == 2) {
            return Optional.of("the replica set has two votes, and its majority needs both");
        }
        return replica.workbench().obstacle(directory(replica).stream().toList());
    }

    @Override
    public void discard(Replica replica) {
        Site site = replica.site();
        String directory = directory(replica).orElseThrow();
        if (replica.reachable()) {
            if (sets.apply(site)
                    .node(replica.name())
                    .filter(node -> node.state() == State.SECONDARY)
                    .isPresent()) {
                mongosh.run(
                        site,
                        replica.pod(),
                        Mongosh.Job.FREEZE,
                        new Freeze(Mongosh.address(replica.pod()), FROZEN_SECONDS));
            }
            Scripts.run(
                    site,
                    replica.pod(),
                    mongosh.container(),
                    "yield",
                    "directory=" + Scripts.quote(directory) + "\n" + YIELD,
                    Duration.ofSeconds(30));
        }
        replica.workbench().start(EMPTY, List.of(replica.workbench().path(directory)));
    }

    @Override
    public Optional<String> followCopy(Site site, Pod primary, String member) {
        return sets.apply(site)
                .node(member)
                .filter(node -> node.state() == State.STARTUP2)
                .map(node -> Rebuilder.copied(node.copiedBytes(), node.bytesToCopy()));
    }

    private Optional<String> directory(Replica replica) {
        ReplicaSet set = sets.apply(replica.site());
        return set.node(replica.name())
                .map(Node::directory)
                .or(() -> set.primary().map(Node::directory).map(replica::ownFormOf))
                .filter(path -> path.startsWith("/"));
    }
}
