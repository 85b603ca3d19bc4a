package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Parallel;
import dev.dbops.engine.Site;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where a component's Sentinels run. */
final class Sentinels {
    static final int USUAL_PORT = 26379;

    private final RedisCli cli;
    private final @Nullable LabelSelector elsewhere;

    /** @param elsewhere selects their pods, unless those are the component's own */
    Sentinels(Container container, @Nullable LabelSelector elsewhere) {
        this.cli = new RedisCli(container, USUAL_PORT);
        this.elsewhere = elsewhere;
    }

    RedisCli cli() {
        return cli;
    }

    boolean inOwnPods() {
        return elsewhere == null;
    }

    List<Watcher> ask(Site site) {
        List<Pod> pods = elsewhere == null
                ? site.state().pods()
                : site.api()
                        .pods()
                        .inNamespace(site.cluster().namespace())
                        .withLabelSelector(elsewhere)
                        .list()
                        .getItems();
        return Parallel.map(
                pods.stream()
                        .filter(pod -> Pods.running(pod, cli.container().getName()))
                        .toList(),
                pod -> Watcher.ask(site, pod, cli));
    }

    /**
     * A Sentinel never forgets by itself, and the departed would count towards its majority for ever. A reset makes it
     * forget everything for a moment, so only one is reset at a time.
     *
     * @param stale whether a Sentinel's knowledge of a master includes something that has gone for good
     * @return what is still to be done
     */
    Optional<String> forget(Site site, List<Watcher> watchers, Predicate<Watcher.Watch> stale) {
        for (Watcher watcher : watchers) {
            for (Watcher.Watch watch : watcher.watches()) {
                if (stale.test(watch)) {
                    return Optional.of(busy(watchers, watch.name()).orElseGet(() -> reset(site, watcher, watch)));
                }
            }
        }
        return Optional.empty();
    }

    /** Only once every Sentinel that should exist has answered is one that is missing known to be gone. */
    static boolean remembersDeparted(Watcher.Watch watch, List<Watcher> watchers, int expected) {
        List<String> ids =
                watchers.stream().filter(Watcher::answers).map(Watcher::id).toList();
        return ids.size() == expected
                && watch.sentinels().stream()
                        .anyMatch(known -> !ids.contains(known.text("runid")) && !known.reachable());
    }

    static Optional<String> scalingObstacle(List<Watcher> watchers, int replicas) {
        return watchers.stream()
                .flatMap(watcher -> watcher.watches().stream())
                .filter(watch -> watch.master().number("quorum") > replicas)
                .map(watch -> "the Sentinels' quorum for " + watch.name() + " is "
                        + watch.master().number("quorum") + ", so " + replicas
                        + " could never fail over; lower the quorum first")
                .findFirst();
    }

    private static Optional<String> busy(List<Watcher> watchers, String master) {
        return watchers.stream()
                .filter(Watcher::answers)
                .flatMap(watcher -> watcher
                        .problem(master, watchers)
                        .or(() -> watcher.watch(master)
                                .filter(watch -> !watch.master().text("flags").equals("master"))
                                .map(watch -> "does not see a steady primary"))
                        .map(problem -> "the Sentinel in " + watcher.name() + " " + problem)
                        .stream())
                .findFirst();
    }

    private String reset(Site site, Watcher watcher, Watcher.Watch watch) {
        Reply reply = cli.call(site, watcher.pod(), "SENTINEL", "RESET", watch.name());
        if (reply.error() != null) {
            throw new PermanentFailure(
                    "the Sentinel in " + watcher.name() + " would not forget departed members: " + reply.error());
        }
        return "the Sentinel in " + watcher.name() + " is forgetting departed members";
    }
}
