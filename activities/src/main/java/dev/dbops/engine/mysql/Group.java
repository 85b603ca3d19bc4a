package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.toMap;

import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Versions;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The status of all of a component's MySQL servers at one moment.
 *
 * @param expected the pods that the component should have
 * @param outdated the pods that were created from an older template
 */
record Group(List<Server> servers, List<String> expected, Set<String> outdated) {
    private static final int BOUNDS_OPEN_TRANSACTIONS = 8_00_29;
    private static final long STUCK_SECONDS = 5;

    /** DDL that has been running on the primary for at least this long blocks a switchover. */
    private static final int LONG_DDL_SECONDS = 2;

    /** Returns the reason that these pods are not a single-primary group, such as "runs a Galera cluster", or empty if they are. */
    Optional<String> whyUnsupported() {
        boolean noGroup = members().isEmpty();
        Stream<String> others = all(Server.Other.class)
                .filter(other -> other.kind().clustered || noGroup)
                .map(other -> other.kind().what);
        Stream<String> unreachable = all(Server.Unresponsive.class)
                .filter(server -> server.permanent() && noGroup)
                .map(server -> "runs a MySQL that cannot be queried (" + server.why() + ")");
        return others.sorted().findFirst().or(unreachable::findFirst);
    }

    boolean supported() {
        return whyUnsupported().isEmpty();
    }

    List<Grouped> members() {
        return all(Grouped.class).toList();
    }

    Optional<Grouped> member(String pod) {
        return all(Grouped.class).filter(member -> member.pod().equals(pod)).findFirst();
    }

    Optional<Grouped> memberWithUuid(String uuid) {
        return all(Grouped.class).filter(member -> member.uuid().equals(uuid)).findFirst();
    }

    Optional<Grouped> primary() {
        return all(Grouped.class).filter(member -> member.status().isPrimary()).findFirst();
    }

    /** Detects split brain: two primaries that do not list each other as members. Two that do list each other are just mid-election. */
    Optional<String> split() {
        Grouped first = primary().orElse(null);
        for (Grouped other : members()) {
            if (first != null && other.status().isPrimary() && !first.sees(other) && !other.sees(first)) {
                return Optional.of(first.pod() + " and " + other.pod() + " are the primaries of two separate groups");
            }
        }
        return Optional.empty();
    }

    /** Returns the transactions that a member outside the group has and the primary lacks. Empty for a member that is in the group. */
    GtidSet errant(Grouped member) {
        return primary()
                .filter(primary -> !member.inGroup())
                .map(primary -> member.transactions().without(primary.transactions()))
                .orElseGet(GtidSet::of);
    }

    List<Server> answering() {
        return servers.stream()
                .filter(server -> !(server instanceof Server.Unresponsive))
                .toList();
    }

    /** Returns a member's data directories. A member that does not respond is assumed to use the same paths as the others. */
    List<String> directories(Pod pod) {
        return answering().stream()
                .min(Comparator.comparing(server -> !server.pod().equals(Pods.name(pod))))
                .map(Server::directories)
                .orElse(List.of());
    }

    List<ServerVersion> versions() {
        return servers.stream()
                .flatMap(server -> ServerVersion.of(server.fact("version")).stream())
                .toList();
    }

    Optional<Versions> opens() {
        return ServerVersion.opening(versions());
    }

    Optional<Server.Unresponsive> unresponsive() {
        return all(Server.Unresponsive.class).findFirst();
    }

    /**
     * Whether every secondary runs a newer MySQL than the primary. If so, group_replication_set_as_primary refuses to promote any of them,
     * and the primary must leave the group instead.
     */
    boolean primaryIsLastOfItsVersion() {
        Grouped primary = primary().orElse(null);
        return primary != null
                && !secondaries().isEmpty()
                && secondaries().stream().allMatch(other -> other.release() > primary.release());
    }

    DatabaseState state() {
        Optional<String> tooOld = primary()
                .filter(primary -> primary.release() < BOUNDS_OPEN_TRANSACTIONS)
                .map(primary -> "MySQL " + primary.status().version()
                        + " has no timeout for open transactions during a switchover; upgrade to 8.0.29 or later");
        Map<String, MemberState> members = servers.stream().collect(toMap(Server::pod, this::report));
        return new DatabaseState(members, doubts(), Map.of(), null, opens().orElse(null))
                .with(Limitation.NO_HANDOVER, tooOld);
    }

    /** Reports group members that are not among these pods, because dbops calculates the quorum by counting pods. */
    private List<String> doubts() {
        List<String> pods = Stream.concat(expected.stream(), servers.stream().map(Server::pod))
                .toList();
        return primary().stream()
                .flatMap(primary -> primary.status().groupMembers().stream())
                .filter(peer -> memberWithUuid(peer.uuid()).isEmpty())
                .map(Status.GroupMember::host)
                .filter(host -> pods.stream().noneMatch(pod -> (host + ".").startsWith(pod + ".")))
                .map(host -> "the group counts " + host + " towards its quorum, but that is not one of these pods")
                .toList();
    }

    private MemberState report(Server server) {
        if (server instanceof Server.Unresponsive unresponsive) {
            return MemberState.unresponsive("does not respond: " + unresponsive.why());
        } else if (server instanceof Grouped member) {
            return report(member);
        }
        return MemberState.unhealthy(Role.UNKNOWN, "is not set up for Group Replication");
    }

    private MemberState report(Grouped member) {
        Status status = member.status();
        GtidSet errant = errant(member);
        if (!errant.isEmpty()) {
            MemberState outside = MemberState.unhealthy(
                    Role.UNKNOWN, "is not in the group, and has " + errant.describe() + " that the group lacks");
            // Treat the member as unable to rejoin only if it has GTIDs with its own UUID, and is not being cloned.
            // GTIDs with the group's UUID may just have been committed after we queried the primary.
            return errant.from(status.uuid()).isEmpty() || status.setUpForClone() ? outside : outside.unableToStart();
        } else if (!status.inGroup()) {
            String error = member.fact("complaint"); // from the error log, so it may contain user data
            String detail =
                    member.facts().containsKey("complaint") ? "; its last error was " + Redactor.line(error) : "";
            return MemberState.unhealthy(Role.UNKNOWN, "is not in a group (" + status.state() + ")" + detail);
        } else if (!status.hasMajority()) {
            return MemberState.unhealthy(Role.UNKNOWN, "cannot reach the majority of its group");
        } else if (status.isPrimary()) {
            return status.readOnly() && status.backlog() > 0
                    ? MemberState.unhealthy(Role.PRIMARY, "has been elected, and is still applying its backlog")
                    : MemberState.healthy(Role.PRIMARY);
        } else if (status.state() == Status.State.RECOVERING) {
            return MemberState.unhealthy(Role.REPLICA, "is still recovering");
        } else if (!secondaries().contains(member)) {
            return MemberState.unhealthy(Role.REPLICA, "is not following a primary among these pods");
        }
        MemberState following = status.applyingSeconds() >= STUCK_SECONDS
                ? MemberState.behind("has been applying one transaction for "
                        + Durations.format(Duration.ofSeconds(status.applyingSeconds())))
                : MemberState.following(Lag.Unit.TRANSACTIONS.of(status.backlog()));
        return status.writeBlockingSetting()
                .map(setting -> "has " + setting + " on, and would take no writes")
                .or(() -> whyNotPrimary(member))
                .map(following::ineligibleBecause)
                .or(() -> Election.blocker(primary().orElseThrow(), LONG_DDL_SECONDS)
                        .map(blocker -> following.ineligibleForNow(blocker.reason())))
                .orElse(following);
    }

    private Optional<String> whyNotPrimary(Grouped member) {
        Grouped primary = primary().orElseThrow();
        if (primaryIsLastOfItsVersion() && outdated.contains(primary.pod())) {
            Comparator<Grouped> byElection =
                    Comparator.comparingInt(Grouped::release).thenComparingInt(each -> -each.weight());
            Grouped next = Collections.min(secondaries(), byElection.thenComparing(Grouped::uuid));
            String why = "would not be elected when " + primary.pod() + " leaves; the group would elect " + next.pod();
            return next.equals(member) ? Optional.empty() : Optional.of(why);
        }
        return Stream.concat(Stream.of(primary), secondaries().stream())
                .filter(other -> other.release() < member.release())
                .findFirst()
                .map(older ->
                        "has a newer version than " + older.pod() + ", and only the oldest version can be primary");
    }

    /** Returns the secondaries that are ONLINE according to both themselves and the primary. */
    private List<Grouped> secondaries() {
        Status primary = primary().map(Grouped::status).orElse(null);
        return all(Grouped.class)
                .filter(member -> primary != null && primary.stateOf(member.uuid()) == Status.State.ONLINE)
                .filter(member -> member.status().state() == Status.State.ONLINE
                        && !member.status().isPrimary())
                .toList();
    }

    <T extends Server> Stream<T> all(Class<T> kind) {
        return servers.stream().filter(kind::isInstance).map(kind::cast);
    }
}
