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
 * Makes one reading of the members' answers.
 *
 * @param expected the pods that the component should have
 * @param outdated those that predate the template
 */
record Group(List<Server> servers, List<String> expected, Set<String> outdated) {
    private static final int BOUNDS_OPEN_TRANSACTIONS = 8_00_29;
    private static final long STUCK_SECONDS = 5;

    /** Most DDL has ended by then, and is no reason to refuse a candidate. */
    private static final int LONG_DDL_SECONDS = 2;

    /** Why these pods cannot be operated as a group, as the end of a sentence that begins with the component's name. */
    Optional<String> misfit() {
        return all(Server.Other.class)
                .filter(other -> other.kind().clustered || members().isEmpty())
                .map(other -> other.kind().what)
                .sorted()
                .findFirst()
                .or(() -> all(Server.Silent.class)
                        .filter(silent -> silent.forGood() && members().isEmpty())
                        .findFirst()
                        .map(silent -> "runs a MySQL that cannot be asked (" + silent.why() + ")"));
    }

    List<Grouped> members() {
        return all(Grouped.class).toList();
    }

    Optional<Grouped> member(String pod) {
        return all(Grouped.class).filter(member -> member.pod().equals(pod)).findFirst();
    }

    Optional<Grouped> primary() {
        return all(Grouped.class).filter(member -> member.status().leads()).findFirst();
    }

    /** Two members may each say that they lead during an election too, but then they are in each other's view. */
    Optional<String> split() {
        return primary()
                .flatMap(first -> members().stream()
                        .filter(other -> other.status().leads()
                                && first.status().seatOf(other.status().uuid()).isEmpty()
                                && other.status().seatOf(first.status().uuid()).isEmpty())
                        .findFirst()
                        .map(other -> first.pod() + " and " + other.pod() + " each lead a group of their own"));
    }

    /** What a member that is in no group has, and the primary lacks. */
    Transactions errant(Grouped member) {
        return primary()
                .filter(primary -> !member.status().inGroup())
                .map(primary ->
                        member.status().transactions().without(primary.status().transactions()))
                .orElseGet(Transactions::of);
    }

    List<Server> answering() {
        return servers.stream()
                .filter(server -> !(server instanceof Server.Silent))
                .toList();
    }

    /** A member that does not answer is taken to be laid out as one that does. */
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

    Optional<Server.Silent> silent() {
        return all(Server.Silent.class).findFirst();
    }

    /** The group's function gives the role only to a member of the oldest version. Where the primary is the last of that, it can only leave. */
    boolean primaryIsLastOfItsVersion() {
        return primary()
                .filter(primary -> !secondaries().isEmpty()
                        && secondaries().stream()
                                .allMatch(other -> other.status().release()
                                        > primary.status().release()))
                .isPresent();
    }

    DatabaseState state() {
        Optional<Status> primary = primary().map(Grouped::status);
        return new DatabaseState(
                        servers.stream().collect(toMap(Server::pod, this::report)),
                        doubts(),
                        Map.of(),
                        null,
                        opens().orElse(null))
                .with(
                        Limitation.NO_HANDOVER,
                        primary.filter(status -> status.release() < BOUNDS_OPEN_TRANSACTIONS)
                                .map(status -> "MySQL " + status.version()
                                        + " would wait for open transactions without limit, unlike 8.0.29 and later"));
    }

    /** Quorum is counted in pods, which is right only while every member is one of them. */
    private List<String> doubts() {
        return primary().stream()
                .flatMap(primary -> primary.status().seats().stream())
                .filter(seat -> members().stream()
                        .noneMatch(member -> member.status().uuid().equals(seat.uuid())))
                .filter(seat -> Stream.concat(
                                expected.stream(), servers.stream().map(Server::pod))
                        .noneMatch(pod -> (seat.host() + ".").startsWith(pod + ".")))
                .map(seat -> "the group counts " + seat.host() + " towards its quorum, but that is none of these pods")
                .toList();
    }

    private MemberState report(Server server) {
        if (server instanceof Server.Silent silent) {
            return MemberState.silent("does not answer: " + silent.why());
        } else if (server instanceof Grouped member) {
            return report(member);
        }
        return MemberState.ailing(Role.UNKNOWN, "is not set up for Group Replication");
    }

    private MemberState report(Grouped member) {
        Status status = member.status();
        Transactions errant = errant(member);
        if (!errant.isEmpty()) {
            MemberState outside = MemberState.ailing(
                    Role.UNKNOWN, "is in no group, and has " + errant.describe() + " that the group lacks");
            // The group's own may only be newer than the primary's answer, and a clone is about to replace them all.
            return errant.from(status.uuid()).isEmpty() || status.setUpForClone() ? outside : outside.hopeless();
        } else if (!status.inGroup()) {
            return MemberState.ailing(
                    Role.UNKNOWN,
                    "is in no group (" + status.state() + ")"
                            + (member.complaint() == null
                                    ? ""
                                    : "; its last error was " + Redactor.line(member.complaint())));
        } else if (!status.hasMajority()) {
            return MemberState.ailing(Role.UNKNOWN, "has lost touch with the majority of its group");
        } else if (status.leads()) {
            return status.readOnly() && status.backlog() > 0
                    ? MemberState.ailing(Role.PRIMARY, "has been elected, and is still applying its backlog")
                    : MemberState.healthy(Role.PRIMARY);
        } else if (status.state() == Status.State.RECOVERING) {
            return MemberState.ailing(Role.REPLICA, "is still recovering");
        } else if (!secondaries().contains(member)) {
            return MemberState.ailing(Role.REPLICA, "follows no primary among these pods");
        }
        MemberState following = status.applyingSeconds() >= STUCK_SECONDS
                ? MemberState.behind("has been applying one transaction for "
                        + Durations.format(Duration.ofSeconds(status.applyingSeconds())))
                : MemberState.following(Lag.Unit.TRANSACTIONS.of(status.backlog()));
        return following.ineligibleBecause(status.turnsWritersAway()
                .map(setting -> "has " + setting + " on, and would take no writes")
                .or(() -> whyNotPrimary(member))
                .or(() -> Election.obstacle(primary().orElseThrow(), LONG_DDL_SECONDS))
                .orElse(null));
    }

    private Optional<String> whyNotPrimary(Grouped member) {
        Grouped primary = primary().orElseThrow();
        if (primaryIsLastOfItsVersion() && outdated.contains(primary.pod())) {
            Grouped heir = Collections.min(
                    secondaries(),
                    Comparator.<Grouped>comparingInt(each -> each.status().release())
                            .thenComparingInt(each -> -each.weight())
                            .thenComparing(each -> each.status().uuid()));
            return Optional.of("is not the one that the group elects when " + primary.pod() + " leaves; " + heir.pod()
                            + " is")
                    .filter(why -> !heir.equals(member));
        }
        return Stream.concat(Stream.of(primary), secondaries().stream())
                .filter(other -> other.status().release() < member.status().release())
                .findFirst()
                .map(older -> "has a newer version than " + older.pod() + ", and only the oldest may lead");
    }

    /** Online both by their own word and by the primary's. */
    private List<Grouped> secondaries() {
        return all(Grouped.class)
                .filter(member -> member.status().state() == Status.State.ONLINE
                        && !member.status().leads())
                .filter(member -> primary()
                        .flatMap(primary ->
                                primary.status().seatOf(member.status().uuid()))
                        .filter(seat -> seat.state() == Status.State.ONLINE)
                        .isPresent())
                .toList();
    }

    <T extends Server> Stream<T> all(Class<T> kind) {
        return servers.stream().filter(kind::isInstance).map(kind::cast);
    }
}
