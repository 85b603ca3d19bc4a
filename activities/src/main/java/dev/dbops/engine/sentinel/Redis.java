package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.container.Containers;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.SnapshotCache;
import dev.dbops.engine.sentinel.Sentinels.SentinelReset;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.Failover;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.Scaler;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Redis with Sentinel. A server counts as the primary if it reports that role and every Sentinel agrees. */
public final class Redis implements Engine, Promoter, Scaler, RestartHooks {
    static final int USUAL_PORT = 6379;

    private static final String SIDECAR = "@sidecar";
    private static final String CATCH_UP = Scripts.read(Redis.class, "catch-up.sh");
    private static final long USUAL_GRACE_SECONDS = 30;
    private static final long LONGEST_PAUSE_SECONDS = 120;
    private static final long KUBELET_SECONDS = 10;

    private final RedisCli cli;
    private final Sentinels sentinels;
    private final SnapshotCache<RedisView> readings = new SnapshotCache<>(this::view);

    private record PodState(Server server, Optional<Sentinel> sidecar) {}

    Redis(Container container, Sentinels sentinels) {
        this.cli = new RedisCli(container, USUAL_PORT);
        this.sentinels = sentinels;
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.of(new RedisSettings(cli));
    }

    @Override
    public Optional<Failover> failover() {
        return Optional.of(new SentinelFailover(cli, sentinels.cli(), readings::of));
    }

    @Override
    public Optional<Rebuilder> rebuilder(Topology topology) {
        return Optional.of(new FullSync(cli));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(new RedisDataCheck(cli));
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        boolean startsValkey = Containers.runs(cli.container(), "valkey-server");
        return Optional.of(
                new RedisImageCheck(startsValkey, state -> view(state).servers()));
    }

    @Override
    public Identity identity() {
        return new Identity(SentinelKind.NAME, Topology.PRIMARY_AND_REPLICAS, cli.containerName());
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        return readings.of(state).reading(cli.container(), state.replicas());
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        NextPod next = NextPod.of(state);
        List<Hazard> hazards = new ArrayList<>();
        if (startTogether(state)) {
            ColdStart.of(next, container()).inParallel(seen).ifPresent(hazards::add);
        }
        Optional<String> noQuorum = readings.of(state).lostQuorum(state.replicas());
        noQuorum.ifPresent(why -> hazards.add(HazardCode.SLOW_PROMOTION.of(why, "bring the missing Sentinels back")));
        RedisSurvey survey = RedisSurvey.ask(state, cli, next, state.answering(seen));
        return survey.survey(state, container()).plusHazards(hazards);
    }

    @Override
    public List<Hazard> startHazards(ComponentState state, StopRecord stop) {
        return ColdStart.of(NextPod.of(state), container()).after(stop);
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        RedisView view = view(state);
        Server from = server(view, state.requirePod(handover.from()));
        Server to = server(view, state.requirePod(handover.to()));
        if (from.isPrimary()) {
            PausedFailover failover = PausedFailover.prepare(view, from, to);
            long priority = new Priorities(state, cli).favour(to, view.servers());
            failover.run(state, cli, sentinels.cli(), priority);
        }
    }

    /** dbops runs the switchover itself, even under an operator, because a plain SENTINEL FAILOVER loses writes that the old primary still acknowledges. */
    @Override
    public boolean needsOwnHandover() {
        return true;
    }

    /** A Redis switchover is safe to retry: its script (handover.sh) takes a lock, and does nothing if the primary has already moved. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void cleanUp(ComponentState state) {
        new Priorities(state, cli).restore();
    }

    /** Pauses writes before Redis is stopped, so that the replicas catch up, in case a replica later starts first and becomes primary. */
    @Override
    public void beforeStopping(ComponentState state) {
        try {
            RedisView view = view(state);
            Server primary = view.primary().orElse(null);
            if (primary == null) {
                return;
            }
            if (startTogether(state)
                    && !ColdStart.of(NextPod.of(state), container()).remembersPrimary()) {
                pauseUntilStopped(state, primary, view.servers());
            } else {
                String millis = String.valueOf(PausedFailover.pauseMillis(view));
                cli.call(state, primary.pod(), "CLIENT", "PAUSE", millis, "WRITE");
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
        }
    }

    /**
     * Pauses writes on every member until its pod is gone, so that all stop with the same data, whichever becomes primary later.
     * Replicas are paused too, since a hook or a Sentinel may promote one meanwhile. Each pause expires by itself.
     */
    private void pauseUntilStopped(ComponentState state, Server primary, List<Server> servers) {
        Long grace = primary.pod().getSpec().getTerminationGracePeriodSeconds();
        long seconds = Math.min(LONGEST_PAUSE_SECONDS, (grace == null ? USUAL_GRACE_SECONDS : grace) + KUBELET_SECONDS);
        String pause = RedisCli.send("CLIENT", "PAUSE", String.valueOf(1000 * seconds), "WRITE");
        Server paused = Server.parse(primary.pod(), cli.ask(state, primary.pod(), pause + Server.SCRIPT));
        // CLIENT PAUSE stops a replica from applying replicated writes, so let each replica catch up before pausing it.
        String script = "offset=" + paused.info().number("master_repl_offset") + "\n" + CATCH_UP + pause;
        List<Server> replicas = servers.stream().filter(Server::linkUp).toList();
        Parallel.map(replicas, replica -> cli.attempt(state, replica.pod(), script));
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        if (replicas <= state.replicas()) {
            return sentinels.scaleInObstacle(state, replicas);
        }
        List<Server> servers = view(state).servers();
        if (servers.stream().noneMatch(Server::announcesAnotherAddress)) {
            return Optional.empty();
        }
        List<Service> services =
                state.api().services().inNamespace(state.namespace()).list().getItems();
        List<String> newPods = IntStream.range(state.replicas(), replicas)
                .mapToObj(state.layout()::member)
                .toList();
        return new AnnouncedServices(servers, services).obstacle(newPods);
    }

    @Override
    public Optional<Pending> afterScaling(ComponentState state) {
        RedisView view = view(state);
        SentinelReset reset = new SentinelReset(state, sentinels.cli(), view.sentinels());
        Optional<Pending> pending = reset.forgetReplicas(view.servers());
        if (pending.isPresent() || !sentinels.inOwnPods()) {
            return pending;
        }
        return reset.forgetSentinels();
    }

    @Override
    public void speedUpRejoin(ComponentState state, List<String> members) {
        sentinels.reconnectTo(state, members);
    }

    @Override
    public Optional<Pending> afterReplacing(ComponentState state) {
        return sentinels.forgetRemoved(state);
    }

    private static boolean startTogether(ComponentState state) {
        return state.replicas() > 1 && !state.workload().has(Workload.Trait.STOPS_IN_ORDER);
    }

    private RedisView view(ComponentState state) {
        List<PodState> pods = Parallel.map(state.running(container()), pod -> ask(state, pod));
        List<Server> servers = pods.stream().map(PodState::server).toList();
        List<Sentinel> sidecars =
                pods.stream().flatMap(pod -> pod.sidecar().stream()).toList();
        return new RedisView(servers, sentinels.ask(state, sidecars), sentinels.inOwnPods());
    }

    /** Queries the pod's Redis server. Execs are slow, so the same exec also queries the Sentinel sidecar, if the Redis container can log in to it. */
    private PodState ask(ComponentState state, Pod pod) {
        String sidecar = "port=" + sentinels.cli().port() + "; login 127.0.0.1 \"$port\" || exit 0\necho " + SIDECAR
                + "\n" + Sentinel.SCRIPT;
        try {
            String output = cli.ask(state, pod, Server.SCRIPT + (sentinels.inOwnPods() ? sidecar : ""));
            String[] parts = output.split("(?m)^" + SIDECAR + "$", 2);
            return new PodState(
                    Server.parse(pod, parts[0]),
                    parts.length < 2 ? Optional.empty() : Optional.of(Sentinel.parse(pod, parts[1])));
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return new PodState(Server.unresponsive(pod, Faults.describe(fault)), Optional.empty());
        }
    }

    private static Server server(RedisView view, Pod pod) {
        return view.servers().stream()
                .filter(server -> server.name().equals(Pods.name(pod)) && server.responds())
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(Pods.name(pod) + " has stopped answering"));
    }
}
