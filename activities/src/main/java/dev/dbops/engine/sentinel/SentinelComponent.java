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

/** Sentinels in pods of their own. None leads, and each is healthy once it and the others are in touch. */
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
                SentinelKind.NAME,
                Topology.LEADERLESS,
                sentinels.cli().container().getName());
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        List<Watcher> watchers = sentinels.ask(state);
        Map<String, MemberState> reports = new HashMap<>();
        watchers.forEach(watcher -> reports.put(watcher.name(), report(watcher, watchers)));
        // It is said of the oldest, so that those which come back can each be seen healthy.
        Quorum.lost(watchers, state.replicas())
                .ifPresent(why -> watchers.stream()
                        .filter(Watcher::answers)
                        .max(Comparator.comparingLong(Watcher::uptime))
                        .ifPresent(oldest -> reports.put(
                                oldest.name(), MemberState.ailing(Role.UNKNOWN, "cannot fail over, since " + why))));
        return new DatabaseState(reports, List.of())
                .with(Limitation.NO_SPARE_MEMBER, Sentinels.restartObstacle(watchers, state.replicas()));
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        return Survey.STATELESS;
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        return replicas < state.replicas()
                ? Sentinels.tooFew(sentinels.ask(state), replicas).map(Obstacle::new)
                : Optional.empty();
    }

    @Override
    public Optional<Pending> afterScaling(ComponentState state) {
        return afterReplacing(state);
    }

    @Override
    public void hastenReturn(ComponentState state, List<String> members) {
        sentinels.reconnectTo(state, members);
    }

    @Override
    public Optional<Pending> afterReplacing(ComponentState state) {
        return new Departures(state, sentinels.cli(), sentinels.ask(state))
                .forgetSentinels()
                .map(Pending::new);
    }

    private static MemberState report(Watcher watcher, List<Watcher> all) {
        if (!watcher.answers()) {
            return MemberState.silent("does not answer: " + watcher.silence());
        }
        return all.stream()
                .flatMap(any -> any.watches().stream())
                .flatMap(watch -> watcher.problem(watch.name(), all).stream())
                .findFirst()
                .map(problem -> MemberState.ailing(Role.UNKNOWN, problem))
                .orElse(MemberState.healthy(Role.UNKNOWN));
    }
}
