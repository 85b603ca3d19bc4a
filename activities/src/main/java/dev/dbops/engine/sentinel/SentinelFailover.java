package dev.dbops.engine.sentinel;

import com.google.common.net.InetAddresses;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Failover;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Promotes a Redis replica without the Sentinels' vote. SENTINEL FAILOVER would not do: it passes over replicas that have been disconnected for
 * long, and a Sentinel that restarted during the outage knows no replicas at all.
 */
record SentinelFailover(RedisCli redis, RedisCli sentinelCli, Function<ComponentState, RedisView> views)
        implements Failover {
    /** A primary pings its replicas every 10 seconds by default. */
    private static final long SILENT_AFTER_SECONDS = 15;

    @Override
    public Survivors survivors(ComponentState state, Component seen) {
        return survivors(views.apply(state), seen.memberNames());
    }

    static Survivors survivors(RedisView view, List<String> members) {
        List<Server> replicas = view.servers().stream()
                .filter(server -> server.responds() && server.info().number("loading") == 0)
                .sorted(Comparator.comparingLong(SentinelFailover::offset)
                        .reversed()
                        .thenComparingLong(Server::priority)
                        .thenComparing(Server::name))
                .toList();
        List<Survivor> survivors =
                replicas.stream().map(replica -> survivor(replica, replicas)).toList();
        String quorum = view.lostQuorum(members.size())
                .orElse(view.sentinels().stream().filter(Sentinel::responds).count() + " Sentinels answer");
        // Redis keeps no record of how far its primary had come, and a restarted primary forgets that it was one.
        return new Survivors(
                survivors,
                List.of(),
                quorum,
                obstacle(view, replicas, members).orElse(null),
                "Redis acknowledges writes before any replica has them",
                List.of());
    }

    private static Survivor survivor(Server replica, List<Server> all) {
        Map<String, String> lacks = new TreeMap<>();
        all.forEach(other -> lacks(replica, other).ifPresent(what -> lacks.put(other.name(), what)));
        long down = replica.info().number("master_link_down_since_seconds");
        String position = "offset " + offset(replica) + ", " + keys(replica) + " keys"
                + (down > 0 ? ", link down for " + Durations.format(Duration.ofSeconds(down)) : "");
        String ineligible = replica.priority() == 0
                ? "has replica-priority 0"
                : offset(replica) == 0 && keys(replica) == 0 ? "is empty, and has not synced since it started" : null;
        return new Survivor(replica.name(), position, null, ineligible, lacks, List.of());
    }

    /** Returns what the other server has and the replica does not. Offsets can be compared only within one replication history. */
    private static Optional<String> lacks(Server replica, Server other) {
        String history = other.info().text("master_replid");
        long shared;
        if (replica.info().is("master_replid", history)) {
            shared = offset(replica);
        } else if (replica.info().is("master_replid2", history)) {
            shared = replica.info().number("second_repl_offset") - 1;
        } else {
            return keys(other) == 0
                    ? Optional.empty()
                    : Optional.of(keys(other) + " keys of another replication history");
        }
        return offset(other) > shared
                ? Optional.of(Quantities.formatBytes(offset(other) - shared) + " of writes")
                : Optional.empty();
    }

    private static Optional<String> obstacle(RedisView view, List<Server> replicas, List<String> members) {
        for (Server replica : replicas) {
            String host = replica.info().text("master_host");
            boolean chained = replicas.stream().anyMatch(other -> other.isAt(host));
            if (!chained
                    && replica.linkUp()
                    && replica.info().number("master_last_io_seconds_ago") < SILENT_AFTER_SECONDS) {
                return Optional.of(replica.name() + " is still replicating from " + host
                        + ", so the primary may be working; if it has only just stopped, try again in a minute");
            } else if (!chained
                    && !InetAddresses.isInetAddress(host)
                    && members.stream().noneMatch(member -> (host + ".").startsWith(member + "."))) {
                return Optional.of(replica.name() + " follows " + host
                        + ", which is not one of these pods, so dbops cannot fence it");
            }
        }
        List<Sentinel.Monitor> monitors = monitors(view).values().stream().toList();
        if (monitors.isEmpty()) {
            return Optional.of(
                    "no Sentinel that monitors it answers, so clients could not find a new primary; start at least one Sentinel");
        }
        return monitors.stream().anyMatch(monitor -> monitor.master().flagged("failover_in_progress"))
                ? Optional.of("a Sentinel is in the middle of a failover; try again in a minute")
                : Optional.empty();
    }

    /** Tells the Sentinels first, so that a failover which is interrupted leaves no primary and can be run again. */
    @Override
    public Optional<Pending> promote(ComponentState state, Pod pod, List<String> followers) {
        RedisView view = views.apply(state);
        Server candidate = server(view, Pods.name(pod));
        Map<Sentinel, Sentinel.Monitor> monitors = monitors(view);
        if (monitors.isEmpty()) {
            return Pending.of("no Sentinel answers");
        }
        // A Sentinel that is down may have a later epoch than any that answers. Epochs count failovers, so the time is
        // later still.
        long epoch = monitors.values().stream()
                .mapToLong(monitor -> monitor.master().number("config-epoch") + 1)
                .reduce(Instant.now().getEpochSecond(), Math::max);
        monitors.forEach((sentinel, monitor) -> {
            if (!names(monitor, candidate)) {
                announce(state, sentinel, monitor, candidate, epoch);
            }
        });
        if (!candidate.isPrimary()) {
            replicaOf(state, candidate, "NO", "ONE");
        }
        return Optional.empty();
    }

    /**
     * Gives a Sentinel the new primary in a hello message, as Sentinels tell each other. Unlike SENTINEL REMOVE and MONITOR, that keeps its settings,
     * and sets the epoch that overrules a Sentinel which comes back with the old primary's address.
     */
    private void announce(
            ComponentState state, Sentinel sentinel, Sentinel.Monitor monitor, Server primary, long epoch) {
        Optional<Fields> peer = monitor.sentinels().stream()
                .filter(known -> known.number("port") > 0)
                .findFirst();
        String sender = peer.map(known -> known.text("ip") + "," + known.text("port") + "," + known.text("runid"))
                .orElse(sentinel.pod().getStatus().getPodIP() + "," + sentinelCli.port() + "," + sentinel.id());
        String hello = String.join(
                ",",
                sender,
                String.valueOf(epoch),
                monitor.name(),
                primary.host(),
                primary.port(),
                String.valueOf(epoch));
        sentinelCli
                .call(state, sentinel.pod(), "PUBLISH", "__sentinel__:hello", hello)
                .orFail("the Sentinel in " + sentinel.name() + " rejected the new primary");
        List<String> named = sentinelCli
                .call(state, sentinel.pod(), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", monitor.name())
                .values();
        if (named.equals(List.of(monitor.master().text("ip"), monitor.master().text("port")))) {
            throw new IllegalStateException("the Sentinel in " + sentinel.name() + " still names the old primary");
        } else if (peer.isEmpty()) { // it now lists itself as another Sentinel
            sentinelCli
                    .call(state, sentinel.pod(), "SENTINEL", "RESET", monitor.name())
                    .orFail("the Sentinel in " + sentinel.name() + " rejected SENTINEL RESET");
        }
    }

    /** Judges by the server alone, because a member also counts as unhealthy while its Sentinel has no quorum. */
    @Override
    public Optional<Pending> follow(ComponentState state, Pod primaryPod, Member member) {
        RedisView view = views.apply(state);
        Server primary = server(view, Pods.name(primaryPod));
        Server replica = view.servers().stream()
                .filter(each -> each.name().equals(member.name()) && each.responds())
                .findFirst()
                .orElse(null);
        if (replica == null) {
            return Pending.of(member.condition());
        } else if (replica.linkUp()
                && replica.info().is("master_replid", primary.info().text("master_replid"))) {
            return Optional.empty();
        } else if (replica.isPrimary() || !primary.isAt(replica.info().text("master_host"))) {
            replicaOf(state, replica, primary.host(), primary.port());
        }
        return Pending.of(member.name() + " has not synced with " + primary.name() + " yet");
    }

    /** Changes the server's role, and saves it as a Sentinel would. CONFIG REWRITE fails harmlessly on a read-only file. */
    private void replicaOf(ComponentState state, Server server, String host, String port) {
        String script = RedisCli.send("REPLICAOF", host, port) + RedisCli.send("CONFIG", "REWRITE");
        Reply reply = Reply.parse(
                redis.ask(state, server.pod(), script).lines().findFirst().orElse(""));
        if (!String.valueOf(reply.error()).matches("(LOADING|BUSY).*")) {
            reply.orFail(server.name() + " refuses REPLICAOF");
        }
    }

    /** Returns each Sentinel's entry for these servers. One that restarted during the outage knows only the address that the replicas follow. */
    private static Map<Sentinel, Sentinel.Monitor> monitors(RedisView view) {
        Optional<String> name = view.masterName()
                .or(() -> Sentinels.monitors(view.sentinels()).stream()
                        .filter(monitor -> view.servers().stream()
                                .anyMatch(server -> server.info()
                                        .is("master_host", monitor.master().text("ip"))))
                        .map(Sentinel.Monitor::name)
                        .findFirst());
        Map<Sentinel, Sentinel.Monitor> monitors = new LinkedHashMap<>();
        view.sentinels()
                .forEach(sentinel ->
                        name.flatMap(sentinel::monitor).ifPresent(monitor -> monitors.put(sentinel, monitor)));
        return monitors;
    }

    private static boolean names(Sentinel.Monitor monitor, Server server) {
        return server.matches(monitor.master())
                || (monitor.master().is("ip", server.host()) && monitor.master().is("port", server.port()));
    }

    private static Server server(RedisView view, String name) {
        return view.servers().stream()
                .filter(server -> server.name().equals(name) && server.responds())
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(name + " has stopped answering"));
    }

    private static long offset(Server server) {
        return server.info().number("master_repl_offset");
    }

    private static long keys(Server server) {
        return Capacity.Keyspace.of(server.info()).keys();
    }
}
