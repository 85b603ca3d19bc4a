package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.Readings;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Blueprint;
import dev.dbops.spi.Console;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Program;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Site;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Redis servers that Sentinels watch. The primary is the one that says so, provided that every Sentinel agrees. */
public final class Redis implements Engine {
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
    public Optional<Program> program(List<Console> running) {
        return Optional.of(new RedisProgram(cli));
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
                Blueprint.runs(cli.container(), "valkey-server"),
                site -> view(site).servers()));
    }

    @Override
    public Identity identity() {
        return new Identity(
                SentinelKind.NAME,
                Topology.PRIMARY_AND_REPLICAS,
                cli.container().getName());
    }

    @Override
    public DatabaseState observe(Site site) {
        return readings.of(site).reading(cli.container(), site.replicas());
    }

    @Override
    public Survey survey(Site site, Component seen) {
        NextPod next = NextPod.of(site);
        Optional<Hazard> staleLeader =
                startTogether(site) ? ColdStart.of(next, container()).inParallel(seen) : Optional.empty();
        Optional<Hazard> noFailover = readings.of(site)
                .lostQuorum(site.replicas())
                .map(why -> HazardCode.SLOW_PROMOTION.of(why, "bring the missing Sentinels back"));
        return RedisSurvey.ask(site, cli, next, site.answering(seen))
                .survey(site, container())
                .plusHazards(
                        Stream.concat(staleLeader.stream(), noFailover.stream()).toList());
    }

    @Override
    public List<Hazard> startHazards(Site site, StopRecord stop) {
        return ColdStart.of(NextPod.of(site), container()).after(stop);
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
        RedisView view = view(site);
        Server from = server(view, site.pod(handover.from()));
        Server to = server(view, site.pod(handover.to()));
        if (from.leads()) {
            HeldFailover failover = HeldFailover.prepare(view, from, to);
            failover.run(site, cli, sentinels.cli(), new Priorities(site, cli).favour(to, view.servers()));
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
    public void cleanUp(Site site) {
        new Priorities(site, cli).putBack();
    }

    /** So that the replicas have every write too, in case one of them comes back first and is made primary. */
    @Override
    public void beforeStopping(Site site) {
        try {
            RedisView view = view(site);
            String hold = String.valueOf(HeldFailover.holdMillis(view));
            if (startTogether(site)
                    && !ColdStart.of(NextPod.of(site), container()).remembersPrimary()) {
                view.primary().ifPresent(primary -> new FinalHold(site, cli).holdAll(primary, view.servers()));
            } else {
                view.primary().ifPresent(primary -> cli.call(site, primary.pod(), "CLIENT", "PAUSE", hold, "WRITE"));
            }
        } catch (RuntimeException fault) {
            Faults.rethrowUnlessAnswer(fault);
        }
    }

    @Override
    public Optional<String> scalingObstacle(Site site, int replicas) {
        if (replicas > site.replicas()) {
            return joiningObstacle(site, replicas);
        }
        return sentinels.inOwnPods() && replicas < site.replicas()
                ? Sentinels.tooFew(sentinels.ask(site), replicas)
                : Optional.empty();
    }

    private Optional<String> joiningObstacle(Site site, int replicas) {
        List<Server> servers = view(site).servers();
        if (servers.stream().noneMatch(Server::announcesAnotherAddress)) {
            return Optional.empty();
        }
        return new Announcing(
                        servers,
                        site.api()
                                .services()
                                .inNamespace(site.namespace())
                                .list()
                                .getItems())
                .obstacle(IntStream.range(site.replicas(), replicas)
                        .mapToObj(site.state().layout()::member)
                        .toList());
    }

    @Override
    public Optional<String> afterScaling(Site site) {
        RedisView view = view(site);
        Departures departures = new Departures(site, sentinels.cli(), view.watchers());
        return departures
                .forgetReplicas(view.servers())
                .or(() -> sentinels.inOwnPods() ? departures.forgetSentinels() : Optional.empty());
    }

    @Override
    public void hastenReturn(Site site, List<String> members) {
        sentinels.reconnectTo(site, members);
    }

    @Override
    public Optional<String> afterReplacing(Site site) {
        return sentinels.inOwnPods()
                ? new Departures(site, sentinels.cli(), sentinels.ask(site)).forgetSentinels()
                : Optional.empty();
    }

    private static boolean startTogether(Site site) {
        return site.replicas() > 1 && !site.state().workload().has(Workload.Trait.STOPS_IN_ORDER);
    }

    private RedisView view(Site site) {
        List<Heard> answers = Parallel.map(site.running(container()), pod -> ask(site, pod));
        return new RedisView(
                answers.stream().map(Heard::server).toList(),
                sentinels.ask(
                        site,
                        answers.stream()
                                .flatMap(answer -> answer.sidecar().stream())
                                .toList()),
                sentinels.inOwnPods());
    }

    /** An exec costs far more than a question, so a sidecar is asked in the same one, where it lets this container in. */
    private Heard ask(Site site, Pod pod) {
        String sidecar = "port=" + sentinels.cli().port() + "; login 127.0.0.1 \"$port\" || exit 0\necho " + SIDECAR
                + "\n" + Watcher.QUESTIONS;
        try {
            List<String> parts = List.of(cli.ask(site, pod, Server.QUESTIONS + (sentinels.inOwnPods() ? sidecar : ""))
                    .split("(?m)^" + SIDECAR + "$", 2));
            return new Heard(
                    Server.parse(pod, parts.get(0)),
                    parts.stream().skip(1).findFirst().map(text -> Watcher.parse(pod, text)));
        } catch (RuntimeException fault) {
            Faults.rethrowUnlessAnswer(fault);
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
