package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.Scaler;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sentinels in their own pods. There is no primary; each is healthy once it and the others can reach each other. */
record SentinelComponent(Sentinels sentinels) implements Engine, Scaler, RestartHooks {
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
                SentinelKind.NAME, Topology.LEADERLESS, sentinels.cli().containerName());
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        List<Sentinel> all = sentinels.ask(state);
        Map<String, MemberState> reports = new HashMap<>();
        all.forEach(sentinel -> reports.put(sentinel.name(), report(sentinel, all)));
        // Report a lost quorum on the oldest Sentinel only, so that restarted ones can become healthy one by one.
        Optional<String> noQuorum = Sentinels.lostQuorum(all, state.replicas());
        Optional<Sentinel> oldest =
                all.stream().filter(Sentinel::responds).max(Comparator.comparingLong(Sentinel::uptime));
        if (noQuorum.isPresent() && oldest.isPresent()) {
            reports.put(
                    oldest.get().name(),
                    MemberState.unhealthy(Role.UNKNOWN, "cannot fail over, since " + noQuorum.get()));
        }
        Optional<Obstacle> noSpare = Sentinels.restartObstacle(all, state.replicas());
        return new DatabaseState(reports, List.of()).with(Limitation.NO_SPARE_MEMBER, noSpare.map(Obstacle::reason));
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        return Survey.STATELESS;
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        return sentinels.scaleInObstacle(state, replicas);
    }

    @Override
    public Optional<Pending> afterScaling(ComponentState state) {
        return afterReplacing(state);
    }

    @Override
    public void speedUpRejoin(ComponentState state, List<String> members) {
        sentinels.reconnectTo(state, members);
    }

    @Override
    public Optional<Pending> afterReplacing(ComponentState state) {
        return sentinels.forgetRemoved(state);
    }

    private static MemberState report(Sentinel sentinel, List<Sentinel> all) {
        if (!sentinel.responds()) {
            return MemberState.unresponsive("does not answer: " + sentinel.error());
        }
        return Sentinels.monitors(all).stream()
                .flatMap(monitor -> sentinel.problem(monitor.name(), all).stream())
                .findFirst()
                .map(problem -> MemberState.unhealthy(Role.UNKNOWN, problem))
                .orElse(MemberState.healthy(Role.UNKNOWN));
    }
}
