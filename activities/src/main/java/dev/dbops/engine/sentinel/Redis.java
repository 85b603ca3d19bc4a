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
import dev.dbops.engine.Readings;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.Scaler;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Redis servers that Sentinels watch. The primary is the one that says so, provided that every Sentinel agrees. */
public final class Redis implements Engine, Promoter, Scaler, RestartHooks {
    static final int USUAL_PORT = 6379;

    private static final String SIDECAR = "@sidecar";

    private final RedisCli cli;
    private final Sentinels sentinels;
    private final Readings<RedisView> readings = new Readings<>(this::view);

    private record Heard(Server server, Optional<Watcher> sidecar) {}

    Redis(Container container, Sentinels sentinels) {
        this.cli = new RedisCli(container, USUAL_PORT);
        this.sentinels = sentinels;
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.of(new RedisSettings(cli));
    }

    @Override
    public Optional<Rebuilder> rebuilder() {
        return Optional.of(new FullSync(cli));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(new RedisDataCheck(cli));
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(new RedisImageCheck(
                Containers.runs(cli.container(), "valkey-server"),
                state -> view(state).servers()));
    }

    @Override
    public Promoter promoter() {
        return this;
    }

    @Override
    public Scaler scaler() {
        return this;
    }

    @Override
    public RestartHooks restartHooks() {
        return this;
    }

    @Override
    public Identity identity() {
        return new Identity(
                SentinelKind.NAME,
                Topology.PRIMARY_AND_REPLICAS,
                cli.container().getName());
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        return readings.of(state).reading(cli.container(), state.replicas());
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        NextPod next = NextPod.of(state);
        Optional<Hazard> staleLeader =
                startTogether(state) ? ColdStart.of(next, container()).inParallel(seen) : Optional.empty();
        Optional<Hazard> noFailover = readings.of(state)
                .lostQuorum(state.replicas())
                .map(why -> HazardCode.SLOW_PROMOTION.of(why, "bring the missing Sentinels back"));
        return RedisSurvey.ask(state, cli, next, state.answering(seen))
                .survey(state, container())
                .plusHazards(
                        Stream.concat(staleLeader.stream(), noFailover.stream()).toList());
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
        if (from.leads()) {
            HeldFailover failover = HeldFailover.prepare(view, from, to);
            failover.run(state, cli, sentinels.cli(), new Priorities(state, cli).favour(to, view.servers()));
        }
    }

    /** After a bare SENTINEL FAILOVER the old primary goes on acknowledging writes for some seconds. */
    @Override
    public boolean needsOwnHandover() {
        return true;
    }

    /** The script takes turns with any other, and does nothing once the primary has moved. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void cleanUp(ComponentState state) {
        new Priorities(state, cli).putBack();
    }

    /** So that the replicas have every write too, in case one of them comes back first and is made primary. */
    @Override
    public void beforeStopping(ComponentState state) {
        try {
            RedisView view = view(state);
            String hold = String.valueOf(HeldFailover.holdMillis(view));
            if (startTogether(state)
                    && !ColdStart.of(NextPod.of(state), container()).remembersPrimary()) {
                view.primary().ifPresent(primary -> new FinalHold(state, cli).holdAll(primary, view.servers()));
            } else {
                view.primary().ifPresent(primary -> cli.call(state, primary.pod(), "CLIENT", "PAUSE", hold, "WRITE"));
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
        }
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        if (replicas > state.replicas()) {
            return joiningObstacle(state, replicas).map(Obstacle::new);
        }
        return sentinels.inOwnPods() && replicas < state.replicas()
                ? Sentinels.tooFew(sentinels.ask(state), replicas).map(Obstacle::new)
                : Optional.empty();
    }

    private Optional<String> joiningObstacle(ComponentState state, int replicas) {
        List<Server> servers = view(state).servers();
        if (servers.stream().noneMatch(Server::announcesAnotherAddress)) {
            return Optional.empty();
        }
        return new Announcing(
                        servers,
                        state.api()
                                .services()
                                .inNamespace(state.namespace())
                                .list()
                                .getItems())
                .obstacle(IntStream.range(state.replicas(), replicas)
                        .mapToObj(state.layout()::member)
                        .toList());
    }

    @Override
    public Optional<Pending> afterScaling(ComponentState state) {
        RedisView view = view(state);
        Departures departures = new Departures(state, sentinels.cli(), view.watchers());
        return departures
                .forgetReplicas(view.servers())
                .or(() -> sentinels.inOwnPods() ? departures.forgetSentinels() : Optional.empty())
                .map(Pending::new);
    }

    @Override
    public void hastenReturn(ComponentState state, List<String> members) {
        sentinels.reconnectTo(state, members);
    }

    @Override
    public Optional<Pending> afterReplacing(ComponentState state) {
        return sentinels.inOwnPods()
                ? new Departures(state, sentinels.cli(), sentinels.ask(state))
                        .forgetSentinels()
                        .map(Pending::new)
                : Optional.empty();
    }

    private static boolean startTogether(ComponentState state) {
        return state.replicas() > 1 && !state.workload().has(Workload.Trait.STOPS_IN_ORDER);
    }

    private RedisView view(ComponentState state) {
        List<Heard> answers = Parallel.map(state.running(container()), pod -> ask(state, pod));
        return new RedisView(
                answers.stream().map(Heard::server).toList(),
                sentinels.ask(
                        state,
                        answers.stream()
                                .flatMap(answer -> answer.sidecar().stream())
                                .toList()),
                sentinels.inOwnPods());
    }

    /** An exec costs far more than a question, so a sidecar is asked in the same one, where it lets this container in. */
    private Heard ask(ComponentState state, Pod pod) {
        String sidecar = "port=" + sentinels.cli().port() + "; login 127.0.0.1 \"$port\" || exit 0\necho " + SIDECAR
                + "\n" + Watcher.QUESTIONS;
        try {
            List<String> parts = List.of(cli.ask(state, pod, Server.QUESTIONS + (sentinels.inOwnPods() ? sidecar : ""))
                    .split("(?m)^" + SIDECAR + "$", 2));
            return new Heard(
                    Server.parse(pod, parts.get(0)),
                    parts.stream().skip(1).findFirst().map(text -> Watcher.parse(pod, text)));
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return new Heard(Server.silent(pod, Faults.describe(fault)), Optional.empty());
        }
    }

    private static Server server(RedisView view, Pod pod) {
        return view.servers().stream()
                .filter(server -> server.name().equals(Pods.name(pod)) && server.silence() == null)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(Pods.name(pod) + " has stopped answering"));
    }
}
