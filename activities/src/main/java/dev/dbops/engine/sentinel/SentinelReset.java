package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Makes Sentinels forget removed pods, with SENTINEL RESET. Otherwise a removed Sentinel counts towards the majority for ever. A
 * reset briefly clears all that a Sentinel knows, so the next one waits until it has rediscovered its peers. Each call does at most
 * one reset, and returns what to wait for.
 */
record SentinelReset(ComponentState state, RedisCli cli, List<Sentinel> sentinels) {

    /** An unknown Sentinel counts as removed only once every expected Sentinel has responded. */
    Optional<Pending> forgetSentinels() {
        List<String> ids =
                sentinels.stream().filter(Sentinel::responds).map(Sentinel::id).toList();
        return ids.size() < state.replicas()
                ? Optional.empty()
                : forget(monitor -> monitor.sentinels().stream()
                        .anyMatch(known -> !ids.contains(known.text("runid")) && known.unanswered()));
    }

    Optional<Pending> forgetReplicas(List<Server> servers) {
        if (servers.stream().filter(Server::responds).count() < state.replicas()) {
            return Optional.empty();
        }
        Predicate<Fields> removed =
                known -> known.unanswered() && servers.stream().noneMatch(server -> server.matches(known));
        return forget(monitor -> servers.stream().anyMatch(monitor::concerns)
                && monitor.replicas().stream().anyMatch(removed));
    }

    private Optional<Pending> forget(Predicate<Sentinel.Monitor> stale) {
        for (Sentinel sentinel : sentinels) {
            for (Sentinel.Monitor monitor : sentinel.monitors()) {
                // Sentinels discover replicas through the primary. If it is down, a reset would lose them for good.
                if (stale.test(monitor) && monitor.master().text("flags").equals("master")) {
                    Optional<Pending> rediscovery = rediscovery(monitor);
                    if (rediscovery.isPresent()) {
                        return rediscovery;
                    }
                    reset(sentinel, monitor);
                    return Pending.of("the Sentinel in " + sentinel.name() + " is forgetting removed members");
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Pending> rediscovery(Sentinel.Monitor next) {
        boolean hasReplicas = next.replicas().stream()
                .anyMatch(replica -> !replica.unanswered()
                        && replica.text("master-link-status").equals("ok"));
        for (Sentinel sentinel : sentinels) {
            Sentinel.Monitor monitor = sentinel.monitor(next.name()).orElse(null);
            if (monitor != null
                    && ((hasReplicas && monitor.replicas().isEmpty())
                            || sentinel.problem(next.name(), sentinels).isPresent())) {
                return Pending.of("the Sentinel in " + sentinel.name() + " is still rediscovering the members");
            }
        }
        return Optional.empty();
    }

    private void reset(Sentinel sentinel, Sentinel.Monitor monitor) {
        cli.call(state, sentinel.pod(), "SENTINEL", "RESET", monitor.name())
                .orFail("the Sentinel in " + sentinel.name()
                        + " rejected SENTINEL RESET, so it still lists removed members");
    }
}
