package dev.dbops.engine;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey.Event;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.cluster.Versions;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.ServerStatus;
import dev.dbops.spi.ServerStatus.Answer;
import dev.dbops.spi.ServerStatus.Managed;
import dev.dbops.spi.ServerStatus.Primary;
import dev.dbops.spi.ServerStatus.Replica;
import dev.dbops.spi.ServerStatus.Silent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out roles, health and lag from the answers of servers that nothing manages.
 *
 * @param own the component's servers, in ordinal order
 * @param others the servers of the cluster's other workloads, if the component needs a primary from among them
 * @param deployedAsReplicas whether the workload is meant to hold only replicas
 */
record Replication(List<ServerStatus> own, List<ServerStatus> others, boolean deployedAsReplicas) {
    /** Returns why the roles are not fixed or not known, such as "runs a Redis Cluster", or empty if they are both. */
    Optional<String> whyUnsupported(KnownDatabase database) {
        Stream<String> unreadable = of(own, Silent.class)
                .filter(server ->
                        server.permanent() && of(own, Answer.class).findAny().isEmpty())
                .map(server -> "runs a " + database + " that cannot be queried (" + server.why() + ")");
        Stream<String> ring = of(own, Replica.class)
                .filter(replica -> sourceOf(replica)
                        .filter(source -> source instanceof Replica other
                                && other.source().equals(replica.id()))
                        .isPresent())
                .map(replica -> "runs " + database + " servers that replicate from each other");
        return Stream.of(of(own, Managed.class).map(Managed::how), unreadable, ring)
                .flatMap(reasons -> reasons)
                .findFirst();
    }

    /** Returns the primary among the component's own servers. Of several, it is the one with the most replicas, and then the first. */
    Optional<Primary> primary() {
        return of(own, Primary.class)
                .filter(any -> !deployedAsReplicas)
                .max(Comparator.comparingLong(primary -> of(own, Replica.class)
                        .filter(replica -> replica.source().equals(primary.id()))
                        .count()));
    }

    /** Returns the servers that take writes although they should be replicas. */
    List<Primary> strays() {
        return of(own, Primary.class)
                .filter(server -> !primary().equals(Optional.of(server)))
                .toList();
    }

    /** Returns the primary in another workload that the replicas follow, or would follow if they were replicating. */
    Optional<Primary> elsewhere() {
        List<Primary> primaries = of(others, Primary.class).toList();
        List<Replica> replicas = of(own, Replica.class).toList();
        boolean noneReplicates = replicas.stream().allMatch(replica -> replica.problem() != null);
        return primaries.stream()
                .filter(primary -> (noneReplicates && primaries.size() == 1)
                        || replicas.stream()
                                .anyMatch(replica -> replica.source().equals(primary.id())))
                .findFirst();
    }

    Optional<Primary> upstream() {
        return primary().or(this::elsewhere);
    }

    boolean hasReplicas() {
        return of(own, Replica.class).findAny().isPresent();
    }

    MemberState report(ServerStatus server) {
        if (server instanceof Replica replica) {
            return report(replica);
        } else if (server instanceof Silent silent) {
            return MemberState.unresponsive("does not respond: " + silent.why());
        }
        return primary().equals(Optional.of(server))
                ? MemberState.healthy(Role.PRIMARY)
                : MemberState.unhealthy(
                                Role.UNKNOWN,
                                "should be a replica, but runs as a second primary, and may have taken writes")
                        .unableToStart();
    }

    private MemberState report(Replica replica) {
        Answer source = sourceOf(replica).orElse(null);
        if (replica.problem() != null) {
            return MemberState.unhealthy(Role.REPLICA, replica.problem());
        } else if (source == null && upstream().isPresent()) {
            return MemberState.unhealthy(
                    Role.REPLICA,
                    "replicates from another server than " + upstream().get().pod());
        } else if (!(source instanceof Primary primary)) {
            return MemberState.following(replica.lag());
        } else {
            int order = replica.position().file().compareTo(primary.position().file());
            if (order < 0) {
                return replica.lag().caughtUp()
                        ? MemberState.behind("has not yet reached the primary's current log file")
                        : MemberState.following(replica.lag());
            }
            return MemberState.following(Lag.Unit.BYTES.of(
                    order > 0
                            ? 0
                            : primary.position().offset() - replica.position().offset()));
        }
    }

    /** Returns the hazards of restarting or rebuilding a member that may hold writes which the primary lacks. */
    List<MemberHazard> onlyCopies() {
        List<MemberHazard> hazards = new ArrayList<>();
        for (Primary stray : strays()) {
            Hazard loss = HazardCode.DATA_LOSS.of(
                    stray.pod()
                            + " runs as a primary, but is deployed as a replica, so its next start may discard the writes that it has taken",
                    "copy the data that you need out of " + stray.pod() + " first");
            Stream.of(Event.NEXT_START, Event.DISCARD)
                    .forEach(event -> hazards.add(new MemberHazard(stray.pod(), event, loss)));
        }
        Primary primary = upstream().orElse(null);
        for (Replica replica : of(own, Replica.class).toList()) {
            if (primary != null && hasOtherData(replica, primary)) {
                Hazard loss = HazardCode.DATA_LOSS.of(
                        replica.pod() + " has data that did not come from the present " + primary.pod()
                                + ", which may have been emptied or restored",
                        "check that " + primary.pod() + " has the data");
                hazards.add(new MemberHazard(replica.pod(), Event.DISCARD, loss));
            }
        }
        return hazards;
    }

    private boolean hasOtherData(Replica replica, Primary primary) {
        int order = Comparator.comparing(ServerStatus.Position::file)
                .thenComparingLong(ServerStatus.Position::offset)
                .compare(replica.position(), primary.position());
        return !replica.source().isEmpty() && (sourceOf(replica).isEmpty() || (replica.problem() != null && order > 0));
    }

    /** Returns the version of the primary, or else of a replica. */
    @Nullable
    String version() {
        return Stream.concat(primary().stream(), of(own, Answer.class))
                .map(server -> server.build().version())
                .findFirst()
                .orElse(null);
    }

    /** Returns the versions that can open the files of the newest server. */
    Optional<Versions> opens() {
        return of(own, Answer.class)
                .flatMap(server -> Stream.ofNullable(server.build().opens()))
                .max(Comparator.comparing(Versions::lowest));
    }

    private Optional<Answer> sourceOf(Replica replica) {
        return Stream.of(upstream().stream(), of(own, Replica.class), of(others, Replica.class))
                .<Answer>flatMap(servers -> servers)
                .filter(server ->
                        !server.id().isEmpty() && server.id().equals(replica.source()) && !server.equals(replica))
                .findFirst();
    }

    private static <T> Stream<T> of(List<ServerStatus> servers, Class<T> kind) {
        return servers.stream().filter(kind::isInstance).map(kind::cast);
    }
}
