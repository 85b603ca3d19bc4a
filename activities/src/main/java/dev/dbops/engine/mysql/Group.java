package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.toMap;

import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Versions;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import dev.dbops.time.Durations;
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
    private static final String UPGRADE_CAVEAT =
            "MySQL converts a member's files as it starts on a newer series, after which that member cannot be rolled back";
    private static final int BOUNDS_OPEN_TRANSACTIONS = 8_00_29;
    private static final long STUCK_SECONDS = 5;

    /** Why these pods cannot be operated as a group, as the end of a sentence that begins with the component's name. */
    Optional<String> misfit() {
        return all(Server.Other.class)
                .filter(other -> other.decisive() || members().isEmpty())
                .map(Server.Other::what)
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
        Optional<Versions> opens =
                primary.flatMap(status -> Versions.Series.of(status.version())).map(Group::opening);
        return new DatabaseState(
                        servers.stream().collect(toMap(Server::pod, this::report)),
                        doubts(),
                        Map.of(Obstacle.UPGRADE_CAVEAT, UPGRADE_CAVEAT),
                        null,
                        opens.orElse(null))
                .with(
                        Obstacle.NO_HANDOVER,
                        primary.filter(status -> status.release() < BOUNDS_OPEN_TRANSACTIONS)
                                .map(status -> "MySQL " + status.version()
                                        + " would wait for open transactions without limit, unlike 8.0.29 and later"));
    }

    /** An upgrade may not pass over a long-term series. */
    static Versions opening(Versions.Series present) {
        Optional<Versions.Series> next = Stream.of(new Versions.Series(8, 4), new Versions.Series(9, 7))
                .filter(lasting -> lasting.compareTo(present) > 0)
                .findFirst();
        return new Versions(
                present,
                next.orElse(null),
                "it is of MySQL " + present + ", which neither goes back nor passes over a long-term release");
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
        if (!status.inGroup()) {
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
        return following.ineligibleBecause(whyNotPrimary(member).orElse(null));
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

    private <T extends Server> Stream<T> all(Class<T> kind) {
        return servers.stream().filter(kind::isInstance).map(kind::cast);
    }
}
