package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.Site;
import dev.dbops.steps.Handover;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sentinels in pods of their own. None leads, and each is healthy once it and the others are in touch. */
record SentinelComponent(Sentinels sentinels) implements Engine {
    @Override
    public Identity identity() {
        return new Identity(
                SentinelKind.NAME,
                Topology.LEADERLESS,
                sentinels.cli().container().getName());
    }

    @Override
    public DatabaseState observe(Site site) {
        List<Watcher> watchers = sentinels.ask(site);
        Map<String, MemberState> reports = new HashMap<>();
        watchers.forEach(watcher -> reports.put(watcher.name(), report(watcher, watchers)));
        // It is said of the oldest, so that those which come back can each be seen healthy.
        Quorum.lost(watchers, site.replicas())
                .ifPresent(why -> watchers.stream()
                        .filter(Watcher::answers)
                        .max(Comparator.comparingLong(Watcher::uptime))
                        .ifPresent(oldest -> reports.put(
                                oldest.name(), MemberState.ailing(Role.UNKNOWN, "cannot fail over, since " + why))));
        return new DatabaseState(reports, List.of())
                .with(Limitation.NO_SPARE_MEMBER, Sentinels.restartObstacle(watchers, site.replicas()));
    }

    @Override
    public Survey survey(Site site, Component seen) {
        return Survey.STATELESS;
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
        throw new PermanentFailure(site.component() + " runs only Sentinels, and has no primary");
    }

    @Override
    public Optional<String> scalingObstacle(Site site, int replicas) {
        return replicas < site.replicas() ? Sentinels.tooFew(sentinels.ask(site), replicas) : Optional.empty();
    }

    @Override
    public Optional<String> afterScaling(Site site) {
        return afterReplacing(site);
    }

    @Override
    public void hastenReturn(Site site, List<String> members) {
        sentinels.reconnectTo(site, members);
    }

    @Override
    public Optional<String> afterReplacing(Site site) {
        return new Departures(site, sentinels.cli(), sentinels.ask(site)).forgetSentinels();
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
