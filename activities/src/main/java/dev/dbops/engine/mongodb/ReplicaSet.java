package dev.dbops.engine.mongodb;

import static java.util.stream.Collectors.toMap;

import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Versions;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.Rebuilder.CopyProgress;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one reading of the members' answers.
 *
 * @param expected the pods that the component should have
 */
record ReplicaSet(List<Node> nodes, List<String> expected) {

    /** Why these pods cannot be operated as a replica set, as the end of a sentence that begins with the component's name. */
    Optional<String> misfit() {
        if (first(State.SHARDED).or(() -> first(State.ROUTER)).isPresent()) {
            return Optional.of("is part of a sharded MongoDB cluster, which dbops does not operate");
        } else if (nodes.stream().anyMatch(node -> node.state().ofReplicaSet())) {
            return Optional.empty();
        }
        return first(State.STANDALONE)
                .map(node -> "runs MongoDB with no replica set")
                .or(() -> first(State.UNASKABLE)
                        .map(node -> "runs a MongoDB that cannot be asked (" + node.words() + ")"));
    }

    /** Whether those that answer are all mongos. */
    boolean onlyRouters() {
        return first(State.ROUTER).isPresent()
                && nodes.stream().allMatch(node -> node.state() == State.ROUTER || node.state() == State.SILENT);
    }

    /** How a member was started. One that does not say is taken to be like the others. */
    Optional<Launch> launch(String pod) {
        return node(pod)
                .map(Node::launch)
                .or(() -> nodes.stream()
                        .flatMap(node -> Stream.ofNullable(node.launch()))
                        .findFirst());
    }

    /** A binary may be put back for as long as the feature compatibility version has not been raised. */
    Optional<Versions> opens() {
        return primary()
                .or(() -> nodes.stream()
                        .filter(node -> node.compatibility() != null && node.state() != State.STARTUP)
                        .findFirst())
                .map(Node::compatibility)
                .flatMap(Versions.Series::of)
                .map(ReplicaSet::opening);
    }

    Optional<Node> primary() {
        return first(State.PRIMARY);
    }

    Optional<Node> node(String pod) {
        return nodes.stream().filter(node -> node.pod().equals(pod)).findFirst();
    }

    /** As the primary sees them, or failing that the member that reaches the most. */
    List<Seat> seats() {
        return primary()
                .or(() -> nodes.stream()
                        .max(Comparator.comparingLong(node -> node.seats().stream()
                                .filter(seat -> seat.state().serves())
                                .count())))
                .map(Node::seats)
                .orElse(List.of());
    }

    List<Seat> voters() {
        return seats().stream().filter(Seat::voting).toList();
    }

    int majority() {
        return voters().size() / 2 + 1;
    }

    Optional<Seat> seatOf(String pod) {
        Optional<String> host = node(pod).map(Node::host);
        return seats().stream()
                .filter(seat -> host.map(seat.host()::equals).orElseGet(() -> seat.namedFor(pod)))
                .findFirst();
    }

    Optional<String> podOf(Seat seat) {
        return Stream.concat(expected.stream(), nodes.stream().map(Node::pod))
                .filter(pod -> seatOf(pod).equals(Optional.of(seat)))
                .findFirst();
    }

    String nameOf(Seat seat) {
        return podOf(seat).orElse(seat.host());
    }

    DatabaseState state() {
        boolean noneSpare = voters().size() == 2
                && voters().stream().anyMatch(seat -> podOf(seat).isPresent());
        return new DatabaseState(
                        nodes.stream().collect(toMap(Node::pod, this::report)),
                        List.of(),
                        Map.of(),
                        topology(),
                        opens().orElse(null))
                .with(
                        Limitation.NO_SPARE_MEMBER,
                        Optional.of("the replica set has two votes, and its majority needs both")
                                .filter(why -> noneSpare));
    }

    /** Votes are counted, not pods: an arbiter or another member may run elsewhere, and be down. */
    Optional<String> majorityAtRisk(List<String> going) {
        List<Seat> leaving = going.stream()
                .flatMap(pod -> seatOf(pod).stream())
                .filter(seat -> seat.voting() && seat.state() != State.DOWN)
                .toList();
        List<Seat> staying =
                voters().stream().filter(seat -> !leaving.contains(seat)).toList();
        List<Seat> absent =
                staying.stream().filter(seat -> !seat.state().serves()).toList();
        return !leaving.isEmpty() && !absent.isEmpty() && staying.size() - absent.size() < majority()
                ? Optional.of("without " + Names.list(going) + " the replica set would have no majority, since "
                        + nameOf(absent.get(0)) + " is " + absent.get(0).state())
                : Optional.empty();
    }

    /** A server opens the data of its own series, of the one before, and of the last major release. */
    static Versions opening(Versions.Series compatibility) {
        int major = compatibility.major();
        int minor = compatibility.minor();
        Versions.Series highest = major < 5 && minor < 4
                ? new Versions.Series(major, minor + 2)
                : minor == 0 || minor >= 3 ? new Versions.Series(major + 1, 0) : new Versions.Series(major, minor + 1);
        return new Versions(
                compatibility,
                highest,
                "the feature compatibility version is " + compatibility
                        + "; go one release at a time, with setFeatureCompatibilityVersion in between");
    }

    private @Nullable Topology topology() {
        if (seats().isEmpty()) {
            return null;
        }
        boolean ledFromOutside = seats().stream()
                .anyMatch(seat -> seat.state() == State.PRIMARY && podOf(seat).isEmpty());
        if (ledFromOutside
                || seats().stream()
                        .noneMatch(seat -> seat.electable() && podOf(seat).isPresent())) {
            return Topology.LEADERLESS;
        }
        return expected.size() == 2 && voters().size() > 2 ? Topology.PRIMARY_AND_REPLICAS : Topology.QUORUM;
    }

    private MemberState report(Node node) {
        Optional<Seat> seat = seatOf(node.pod());
        Role role = node.state() == State.ARBITER ? Role.ARBITER : Role.REPLICA;
        if (primary().isPresent() && seat.filter(Seat::hasOtherKey).isPresent()) {
            return MemberState.ailing(
                            role,
                            "was started with another key file than the primary, so it is cut off from the replica set")
                    .hopeless()
                    .needingRestart();
        }
        return switch (node.state()) {
            case SILENT, UNASKABLE -> MemberState.silent("does not answer: " + node.words());
            case PRIMARY ->
                node.writes() != null && node.writes().writable()
                        ? MemberState.healthy(Role.PRIMARY)
                        : MemberState.ailing(Role.PRIMARY, "has been elected, and takes no writes yet");
            case SECONDARY, ARBITER ->
                seat.map(found -> following(node, found, role))
                        .orElse(MemberState.ailing(
                                role, seats().isEmpty() ? "reaches no other member" : "is in another replica set"));
            case STARTUP, REMOVED, STANDALONE, SHARDED, ROUTER ->
                MemberState.ailing(
                        Role.UNKNOWN,
                        seat.isPresent() ? "has not yet heard from its replica set" : "is no member of a replica set");
            case STARTUP2 ->
                MemberState.ailing(
                        Role.REPLICA,
                        "is in its first sync"
                                + (node.copiedBytes() > 0
                                        ? ", and " + CopyProgress.ofBytes(node.copiedBytes(), node.bytesToCopy())
                                        : ""));
            case RECOVERING, ROLLBACK, DOWN ->
                MemberState.ailing(
                        Role.REPLICA, "is " + node.state() + (node.words().isEmpty() ? "" : ": " + node.words()));
        };
    }

    private MemberState following(Node node, Seat seat, Role role) {
        MemberState state;
        if (seats().stream().noneMatch(each -> each.state() == State.PRIMARY)) {
            state = MemberState.ailing(role, "follows no primary");
        } else if (seat.state() != node.state()
                || node.seats().stream().noneMatch(each -> each.state() == State.PRIMARY)) {
            state = MemberState.ailing(role, "is not yet in touch with the primary");
        } else {
            state = seat.arbiter()
                    ? MemberState.healthy(Role.ARBITER)
                    : MemberState.following(Lag.Unit.SECONDS.of(seat.lagSeconds() - seat.delaySeconds()));
        }
        return state.ineligibleBecause(
                seat.whyNotElectable().or(() -> outranked(seat)).orElse(null));
    }

    private Optional<String> outranked(Seat seat) {
        return seats().stream()
                .filter(other -> other.state() == State.SECONDARY && other.priority() > seat.priority())
                .max(Comparator.comparingDouble(Seat::priority))
                .map(other -> "has priority " + seat.rank() + ", so " + nameOf(other) + ", with " + other.rank()
                        + ", would take the primary from it");
    }

    private Optional<Node> first(State state) {
        return nodes.stream().filter(node -> node.state() == state).findFirst();
    }
}
