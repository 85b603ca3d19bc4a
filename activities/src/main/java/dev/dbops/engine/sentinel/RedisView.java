package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Role;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import io.fabric8.kubernetes.api.model.Container;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes one reading of what the servers and the Sentinels said.
 *
 * @param sidecars whether each member has a Sentinel, whose health is then part of the member's
 */
record RedisView(List<Server> servers, List<Watcher> watchers, boolean sidecars) {

    DatabaseState reading(Container container, int expected) {
        Map<String, MemberState> reports = new HashMap<>();
        servers.forEach(server -> reports.put(server.name(), withSidecar(server, report(server), expected)));
        return new DatabaseState(
                        reports,
                        watchers.stream()
                                .flatMap(watcher -> doubt(watcher).stream())
                                .toList(),
                        Map.of(),
                        null,
                        Release.newest(servers).map(Release::opens).orElse(null))
                .with(
                        Limitation.VOLATILE_DATA,
                        servers.stream()
                                .flatMap(server -> server.volatileData(container).stream())
                                .findFirst())
                .with(
                        Limitation.NO_SPARE_MEMBER,
                        sidecars ? Sentinels.restartObstacle(watchers, expected) : Optional.empty());
    }

    /** The Sentinels' name for these servers. They may monitor others too. */
    Optional<String> masterName() {
        return watchers.stream()
                .flatMap(watcher -> watcher.watches().stream())
                .filter(watch -> servers.stream().anyMatch(watch::concerns))
                .map(Watcher.Watch::name)
                .findFirst();
    }

    /** @param expected how many members there should be */
    Optional<String> lostQuorum(int expected) {
        return Quorum.lost(watchers, sidecars ? expected : 0);
    }

    /** The patience of the least patient Sentinel. */
    long downAfterMillis() {
        return watchers.stream()
                .flatMap(watcher -> masterName().flatMap(watcher::watch).stream())
                .mapToLong(watch -> watch.master().number("down-after-milliseconds"))
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    Optional<Server> primary() {
        List<Server> primaries = servers.stream().filter(Server::leads).toList();
        return primaries.size() == 1 ? Optional.of(primaries.get(0)) : Optional.empty();
    }

    private MemberState report(Server server) {
        Fields info = server.info();
        if (server.silence() != null) {
            return MemberState.silent("does not answer: " + server.silence());
        } else if (server.leads()) {
            return info.number("loading") == 0
                    ? MemberState.healthy(Role.PRIMARY)
                    : MemberState.ailing(Role.PRIMARY, "is loading its data");
        }
        MemberState report = replicationProblem(server)
                .map(problem -> MemberState.ailing(Role.REPLICA, problem))
                .orElseGet(() -> MemberState.following(
                        Lag.Unit.BYTES.of(primary().orElseThrow().info().number("master_repl_offset")
                                - info.number("slave_repl_offset"))));
        return report.ineligibleBecause(server.priority() == 0 ? "has replica-priority 0" : null);
    }

    private Optional<String> replicationProblem(Server replica) {
        Fields info = replica.info();
        Optional<Server> primary = primary();
        if (info.number("master_sync_in_progress") != 0 || info.number("loading") != 0) {
            return Optional.of("is still in its first sync");
        } else if (!info.text("master_link_status").equals("up")) {
            return Optional.of("has not finished its first sync, or has lost its link to the primary");
        }
        String host = info.text("master_host");
        boolean direct = primary.isPresent()
                && info.text("master_replid").equals(primary.get().info().text("master_replid"))
                && servers.stream().noneMatch(other -> !other.leads() && other.isAt(host));
        return direct
                ? Optional.empty()
                : Optional.of(
                        primary.filter(one -> one.isAt(host)).isPresent()
                                ? "has not yet taken up the history of " + nameAt(host)
                                : "follows " + nameAt(host) + ", which is not the primary");
    }

    private String nameAt(String host) {
        return servers.stream()
                .filter(server -> server.isAt(host))
                .map(Server::name)
                .findFirst()
                .orElse(host);
    }

    private MemberState withSidecar(Server server, MemberState report, int expected) {
        if (!sidecars || (report.health() != Health.HEALTHY && report.health() != Health.LAGGING)) {
            return report;
        }
        Optional<Watcher> own = watchers.stream()
                .filter(watcher -> watcher.name().equals(server.name()))
                .findFirst();
        Optional<String> problem = own.isEmpty()
                ? Optional.of("is not running")
                : own.get().problem(masterName().orElse("these servers"), watchers);
        Optional<String> noQuorum = lostQuorum(expected);
        // Where a member is missing, that is unwell already, and the primary must stay fit to bring it back.
        boolean allAnswer = watchers.stream().filter(Watcher::answers).count() >= expected;
        return problem.map(text -> "has a Sentinel that " + text
                        + noQuorum.map(why -> ", so " + why).orElse(""))
                .or(() -> noQuorum.filter(why -> server.leads() && allAnswer)
                        .map(why -> "cannot be failed over, since " + why))
                .map(detail -> MemberState.ailing(report.role(), detail).ineligibleBecause(report.ineligible()))
                .orElse(report);
    }

    private Optional<String> doubt(Watcher watcher) {
        String who = "the Sentinel in " + watcher.name();
        Optional<Fields> master = masterName().flatMap(watcher::watch).map(Watcher.Watch::master);
        if (master.isEmpty()) {
            return sidecars || !Pods.ready(watcher.pod()) || primary().isEmpty()
                    ? Optional.empty()
                    : watcher.problem(masterName().orElse("these servers"), watchers)
                            .map(problem -> who + " " + problem);
        } else if (master.get().flagged("failover_in_progress")) {
            return Optional.of(who + " is in the middle of a failover");
        }
        return primary()
                .filter(primary -> !primary.matches(master.get()))
                .map(primary -> primary.name() + " is primary, but " + who + " names "
                        + nameAt(master.get().text("ip")));
    }
}
