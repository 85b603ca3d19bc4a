package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Versions;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import io.fabric8.kubernetes.api.model.Container;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Derives each member's role, health and lag from the replies of the Redis servers and the Sentinels.
 *
 * @param sidecars whether each Redis pod has a Sentinel sidecar, whose health then counts towards the member's
 */
record RedisView(List<Server> servers, List<Sentinel> sentinels, boolean sidecars) {

    DatabaseState reading(Container container, int expected) {
        Map<String, MemberState> reports = new HashMap<>();
        servers.forEach(server -> reports.put(server.name(), withSidecar(server, report(server), expected)));
        List<String> problems = sentinels.stream()
                .flatMap(sentinel -> roleProblem(sentinel).stream())
                .toList();
        Optional<String> volatileData = servers.stream()
                .flatMap(server -> server.volatileData(container).stream())
                .findFirst();
        Optional<Obstacle> noSpare = sidecars ? Sentinels.restartObstacle(sentinels, expected) : Optional.empty();
        Versions versions = Release.newest(servers).map(Release::opens).orElse(null);
        return new DatabaseState(reports, problems, Map.of(), null, versions)
                .with(Limitation.VOLATILE_DATA, volatileData)
                .with(Limitation.NO_SPARE_MEMBER, noSpare.map(Obstacle::reason));
    }
    /** Returns the master name under which the Sentinels monitor these Redis servers. The Sentinels may monitor other masters too. */
    Optional<String> masterName() {
        return Sentinels.monitors(sentinels).stream()
                .filter(monitor -> servers.stream().anyMatch(monitor::concerns))
                .map(Sentinel.Monitor::name)
                .findFirst();
    }

    /** Returns a message if too few Sentinels are reachable for a failover. {@code expected} is the workload's replica count. */
    Optional<String> lostQuorum(int expected) {
        return Sentinels.lostQuorum(sentinels, sidecars ? expected : 0);
    }

    long downAfterMillis() {
        return sentinels.stream()
                .flatMap(sentinel -> masterName().flatMap(sentinel::monitor).stream())
                .mapToLong(monitor -> monitor.master().number("down-after-milliseconds"))
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    Optional<Server> primary() {
        List<Server> primaries = servers.stream().filter(Server::isPrimary).toList();
        return primaries.size() == 1 ? Optional.of(primaries.get(0)) : Optional.empty();
    }

    private MemberState report(Server server) {
        if (!server.responds()) {
            return MemberState.unresponsive("does not answer: " + server.error());
        } else if (server.isPrimary()) {
            return server.info().number("loading") == 0
                    ? MemberState.healthy(Role.PRIMARY)
                    : MemberState.unhealthy(Role.PRIMARY, "is loading its data");
        }
        return asReplica(server).ineligibleBecause(server.priority() == 0 ? "has replica-priority 0" : null);
    }

    private MemberState asReplica(Server replica) {
        Fields info = replica.info();
        if (replica.syncProblem().isPresent()) {
            return MemberState.unhealthy(Role.REPLICA, replica.syncProblem().get());
        }
        Server primary = primary().orElse(null);
        String host = info.text("master_host");
        boolean chained = servers.stream().anyMatch(other -> !other.isPrimary() && other.isAt(host));
        if (primary != null
                && !chained
                && info.is("master_replid", primary.info().text("master_replid"))) {
            long lag = primary.info().number("master_repl_offset") - info.number("slave_repl_offset");
            return MemberState.following(Lag.Unit.BYTES.of(lag));
        } else if (primary != null && primary.isAt(host)) {
            return MemberState.unhealthy(Role.REPLICA, "does not yet have the replication ID of " + nameAt(host));
        }
        return MemberState.unhealthy(Role.REPLICA, "follows " + nameAt(host) + ", which is not the primary");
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
        Optional<Sentinel> own = sentinels.stream()
                .filter(sentinel -> sentinel.name().equals(server.name()))
                .findFirst();
        Optional<String> problem = own.isEmpty()
                ? Optional.of("is not running")
                : own.get().problem(masterName().orElse("these servers"), sentinels);
        Optional<String> noQuorum = lostQuorum(expected);
        // A lost Sentinel quorum makes the primary unhealthy only if all Sentinels respond. Otherwise an unhealthy
        // primary would block restarting them.
        boolean allAnswer = sentinels.stream().filter(Sentinel::responds).count() >= expected;
        String detail;
        if (problem.isPresent()) {
            detail = "has a Sentinel that " + problem.get()
                    + noQuorum.map(why -> ", so " + why).orElse("");
        } else if (noQuorum.isPresent() && server.isPrimary() && allAnswer) {
            detail = "cannot be failed over, since " + noQuorum.get();
        } else {
            return report;
        }
        return MemberState.unhealthy(report.role(), detail).ineligibleBecause(report.ineligible());
    }

    private Optional<String> roleProblem(Sentinel sentinel) {
        String who = "the Sentinel in " + sentinel.name();
        Optional<Fields> master = masterName().flatMap(sentinel::monitor).map(Sentinel.Monitor::master);
        if (master.isEmpty()) {
            return sidecars || !Pods.ready(sentinel.pod()) || primary().isEmpty()
                    ? Optional.empty()
                    : sentinel.problem(masterName().orElse("these servers"), sentinels)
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
