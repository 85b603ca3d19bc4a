package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Makes Sentinels forget pods that are gone. They never do by themselves, and a departed Sentinel would count towards
 * the majority for ever. A reset makes one forget everything for a moment, so the next waits until it has learnt again.
 * Each method takes one step, and returns what is still to be waited for.
 */
record Departures(ComponentState state, RedisCli cli, List<Watcher> watchers) {

    /** Only once every Sentinel that should exist has answered is any other known to be gone. */
    Optional<String> forgetSentinels() {
        List<String> ids =
                watchers.stream().filter(Watcher::answers).map(Watcher::id).toList();
        return ids.size() < state.replicas()
                ? Optional.empty()
                : forget(watch -> watch.sentinels().stream()
                        .anyMatch(known -> !ids.contains(known.text("runid")) && known.unanswered()));
    }

    Optional<String> forgetReplicas(List<Server> servers) {
        return servers.stream().filter(server -> server.silence() == null).count() < state.replicas()
                ? Optional.empty()
                : forget(watch -> servers.stream().anyMatch(watch::concerns)
                        && watch.replicas().stream()
                                .anyMatch(known -> known.unanswered()
                                        && servers.stream().noneMatch(server -> server.matches(known))));
    }

    private Optional<String> forget(Predicate<Watcher.Watch> stale) {
        for (Watcher watcher : watchers) {
            for (Watcher.Watch watch : watcher.watches()) {
                // Replicas are learnt from the primary. Without it, a reset would forget them for good.
                if (stale.test(watch) && watch.master().text("flags").equals("master")) {
                    return Optional.of(stillLearning(watch).orElseGet(() -> reset(watcher, watch)));
                }
            }
        }
        return Optional.empty();
    }

    private Optional<String> stillLearning(Watcher.Watch next) {
        boolean hasReplicas = next.replicas().stream()
                .anyMatch(replica -> !replica.unanswered()
                        && replica.text("master-link-status").equals("ok"));
        return watchers.stream()
                .filter(watcher -> watcher.watch(next.name())
                        .filter(watch -> (hasReplicas && watch.replicas().isEmpty())
                                || watcher.problem(next.name(), watchers).isPresent())
                        .isPresent())
                .map(watcher -> "the Sentinel in " + watcher.name() + " is still learning who the members are")
                .findFirst();
    }

    private String reset(Watcher watcher, Watcher.Watch watch) {
        Reply reply = cli.call(state, watcher.pod(), "SENTINEL", "RESET", watch.name());
        if (reply.error() != null) {
            throw new PermanentFailure(
                    "the Sentinel in " + watcher.name() + " would not forget departed members: " + reply.complaint());
        }
        return "the Sentinel in " + watcher.name() + " is forgetting departed members";
    }
}
