package dev.dbops.engine.mongodb;

import static java.util.stream.Collectors.toMap;

import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The status of all of a component's MongoDB servers at one moment.
 *
 * @param expected the pods that the component should have
 */
record ReplicaSet(List<Node> nodes, List<String> expected) {
    static final String TWO_VOTES =
            "the replica set has only two votes, so both voting members must be up to keep a primary";

    /** Returns the reason that these pods are not a supported replica set, such as "runs MongoDB without a replica set", or empty if they are. */
    Optional<String> whyUnsupported() {
        if (first(State.SHARDED).or(() -> first(State.ROUTER)).isPresent()) {
            return Optional.of("is part of a sharded MongoDB cluster, which dbops does not operate");
        } else if (nodes.stream().anyMatch(node -> node.state().ofReplicaSet())) {
            return Optional.empty();
        }
        return first(State.STANDALONE)
                .map(node -> "runs MongoDB without a replica set")
                .or(() -> first(State.UNASKABLE)
                        .map(node -> "runs a MongoDB that cannot be queried (" + node.words() + ")"));
    }

    boolean supported() {
        return whyUnsupported().isEmpty();
    }

    boolean onlyRouters() {
        return first(State.ROUTER).isPresent()
                && nodes.stream().allMatch(node -> node.state() == State.ROUTER || node.state() == State.SILENT);
    }

    /** Returns a member's startup options. A member that does not report its options is assumed to have the same as the others. */
    Optional<StartupOptions> options(String pod) {
        Stream<StartupOptions> all = nodes.stream().flatMap(node -> Stream.ofNullable(node.options()));
        return node(pod).map(Node::options).or(all::findFirst);
    }

    /** Returns the MongoDB versions that can open the data. A downgrade is possible until the feature compatibility version is raised. */
    Optional<Versions> opens() {
        Stream<Node> reporting =
                nodes.stream().filter(node -> node.compatibility() != null && node.state() != State.STARTUP);
        Optional<String> compatibility = primary().or(reporting::findFirst).map(Node::compatibility);
        return compatibility.flatMap(Versions.Series::of).map(ReplicaSet::opening);
    }

    Optional<Node> primary() {
        return first(State.PRIMARY);
    }

    Optional<Node> node(String pod) {
        return nodes.stream().filter(node -> node.pod().equals(pod)).findFirst();
    }

    /** Returns the replica set's configured members, as reported by the primary, or else by the server that reaches the most members. */
    List<ConfigMember> members() {
        Comparator<Node> byReach = Comparator.comparingLong(
                node -> node.members().stream().filter(ConfigMember::serves).count());
        Optional<Node> best = primary().or(() -> nodes.stream().max(byReach));
        return best.map(Node::members).orElse(List.of());
    }

    List<ConfigMember> voters() {
        return members().stream().filter(ConfigMember::voting).toList();
    }

    int count(Predicate<ConfigMember> test) {
        return (int) members().stream().filter(test).count();
    }

    int majority() {
        return voters().size() / 2 + 1;
    }

    Optional<ConfigMember> configOf(String pod) {
        Optional<String> host = node(pod).map(Node::host);
        return members().stream()
                .filter(member -> host.map(member.host()::equals).orElseGet(() -> member.namedFor(pod)))
                .findFirst();
    }

    Optional<String> podOf(ConfigMember member) {
        return Stream.concat(expected.stream(), nodes.stream().map(Node::pod))
                .filter(pod -> configOf(pod).equals(Optional.of(member)))
                .findFirst();
    }

    String nameOf(ConfigMember member) {
        return podOf(member).orElse(member.host());
    }

    DatabaseState state() {
        boolean noneSpare = voters().size() == 2
                && voters().stream().anyMatch(member -> podOf(member).isPresent());
        Map<String, MemberState> reports = nodes.stream().collect(toMap(Node::pod, this::report));
        DatabaseState state = new DatabaseState(reports, List.of(), Map.of(), topology(), opens().orElse(null));
        return noneSpare ? state.with(Limitation.NO_SPARE_MEMBER, Optional.of(TWO_VOTES)) : state;
    }

    /** Returns a reason to wait if stopping these pods would lose the majority. Counts votes, because members outside these pods may be down. */
    Optional<Pending> majorityAtRisk(List<String> going) {
        List<ConfigMember> leaving = going.stream()
                .flatMap(pod -> configOf(pod).stream())
                .filter(member -> member.voting() && member.state() != State.DOWN)
                .toList();
        List<ConfigMember> staying =
                voters().stream().filter(member -> !leaving.contains(member)).toList();
        List<ConfigMember> absent =
                staying.stream().filter(member -> !member.serves()).toList();
        return !leaving.isEmpty() && !absent.isEmpty() && staying.size() - absent.size() < majority()
                ? Pending.of("without " + Names.list(going) + " the replica set would have no majority, since "
                        + nameOf(absent.get(0)) + " is " + absent.get(0).state())
                : Optional.empty();
    }

    /** Returns the range of MongoDB versions that can open data with this feature compatibility version: from itself to the next release. */
    static Versions opening(Versions.Series compatibility) {
        int major = compatibility.major();
        int minor = compatibility.minor();
        Versions.Series highest = major < 5 && minor < 4
                ? new Versions.Series(major, minor + 2)
                : minor == 0 || minor >= 3 ? new Versions.Series(major + 1, 0) : new Versions.Series(major, minor + 1);
        String rule = "the feature compatibility version is " + compatibility
                + "; upgrade one release at a time, with setFeatureCompatibilityVersion in between";
        return new Versions(compatibility, highest, rule);
    }

    private @Nullable Topology topology() {
        if (members().isEmpty()) {
            return null;
        }
        boolean primaryElsewhere =
                count(member -> member.state() == State.PRIMARY && podOf(member).isEmpty()) > 0;
        if (primaryElsewhere
                || count(member -> member.electable() && podOf(member).isPresent()) == 0) {
            return Topology.LEADERLESS;
        }
        return expected.size() == 2 && voters().size() > 2 ? Topology.PRIMARY_AND_REPLICAS : Topology.QUORUM;
    }

    private MemberState report(Node node) {
        Optional<ConfigMember> member = configOf(node.pod());
        Role role = node.state() == State.ARBITER ? Role.ARBITER : Role.REPLICA;
        if (primary().isPresent() && member.filter(ConfigMember::hasOtherKey).isPresent()) {
            String why =
                    "was started with a different key file from the primary, so it is cut off from the replica set";
            return MemberState.unhealthy(role, why).unableToStart().needingRestart();
        }
        return switch (node.state()) {
            case SILENT, UNASKABLE -> MemberState.unresponsive("does not respond: " + node.words());
            case PRIMARY ->
                node.writes() != null && node.writes().writable()
                        ? MemberState.healthy(Role.PRIMARY)
                        : MemberState.unhealthy(Role.PRIMARY, "has been elected, and takes no writes yet");
            case SECONDARY, ARBITER -> {
                String why = members().isEmpty() ? "cannot reach any other member" : "is in another replica set";
                yield member.isPresent() ? following(node, member.get(), role) : MemberState.unhealthy(role, why);
            }
            case STARTUP, REMOVED, STANDALONE, SHARDED, ROUTER -> {
                String why = member.isPresent() ? "has not yet heard from its" : "is not a member of a";
                yield MemberState.unhealthy(Role.UNKNOWN, why + " replica set");
            }
            case STARTUP2 -> {
                String copied = node.copiedBytes() > 0
                        ? ", and " + CopyProgress.ofBytes(node.copiedBytes(), node.bytesToCopy())
                        : "";
                yield MemberState.unhealthy(Role.REPLICA, "is in initial sync" + copied);
            }
            case RECOVERING, ROLLBACK, DOWN ->
                MemberState.unhealthy(
                        Role.REPLICA, "is " + node.state() + (node.words().isEmpty() ? "" : ": " + node.words()));
        };
    }

    private MemberState following(Node node, ConfigMember member, Role role) {
        MemberState state;
        if (members().stream().noneMatch(each -> each.state() == State.PRIMARY)) {
            state = MemberState.unhealthy(role, "has no primary to follow");
        } else if (member.state() != node.state()
                || node.members().stream().noneMatch(each -> each.state() == State.PRIMARY)) {
            state = MemberState.unhealthy(role, "is not yet connected to the primary");
        } else {
            state = member.arbiter()
                    ? MemberState.healthy(Role.ARBITER)
                    : MemberState.following(Lag.Unit.SECONDS.of(member.lagSeconds() - member.delaySeconds()));
        }
        return state.ineligibleBecause(
                member.whyNotElectable().or(() -> outranked(member)).orElse(null));
    }

    private Optional<String> outranked(ConfigMember member) {
        return members().stream()
                .filter(other -> other.state() == State.SECONDARY && other.priority() > member.priority())
                .max(Comparator.comparingDouble(ConfigMember::priority))
                .map(other -> "has priority " + member.rank() + ", so " + nameOf(other) + ", with " + other.rank()
                        + ", would take over as primary");
    }

    private Optional<Node> first(State state) {
        return nodes.stream().filter(node -> node.state() == state).findFirst();
    }
}
