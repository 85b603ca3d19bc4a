package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Topology;
import dev.dbops.engine.Engine;
import dev.dbops.engine.Reading;
import dev.dbops.engine.Site;
import dev.dbops.kubernetes.Pods;
import dev.dbops.switchover.Handover;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Optional;

/** Redis servers that Sentinels watch. The primary is the one that says so, provided that every Sentinel agrees. */
public final class Redis implements Engine {
    static final int USUAL_PORT = 6379;

    private final RedisCli cli;
    private final Sentinels sentinels;

    Redis(Container container, Sentinels sentinels) {
        this.cli = new RedisCli(container, USUAL_PORT);
        this.sentinels = sentinels;
    }

    public RedisCli cli() {
        return cli;
    }

    @Override
    public String name() {
        return SentinelKind.NAME;
    }

    @Override
    public Topology topology() {
        return Topology.PRIMARY_AND_REPLICAS;
    }

    @Override
    public String container() {
        return cli.container().getName();
    }

    @Override
    public Reading observe(Site site) {
        return view(site).reading(cli.container());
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

    /** The script takes turns with any other, and does nothing once the primary has moved. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void cleanUp(Site site) {
        new Priorities(site, cli).putBack();
    }

    @Override
    public Optional<String> scalingObstacle(Site site, int replicas) {
        return sentinels.inOwnPods() && replicas < site.state().workload().replicas()
                ? Sentinels.scalingObstacle(sentinels.ask(site), replicas)
                : Optional.empty();
    }

    private RedisView view(Site site) {
        return new RedisView(
                Parallel.map(site.running(container()), pod -> Server.ask(site, pod, cli)),
                sentinels.ask(site),
                sentinels.inOwnPods());
    }

    private static Server server(RedisView view, Pod pod) {
        return view.servers().stream()
                .filter(server -> server.name().equals(Pods.name(pod)) && server.silence() == null)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(Pods.name(pod) + " has stopped answering"));
    }
}
