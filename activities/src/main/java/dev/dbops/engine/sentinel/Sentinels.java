package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a component's Sentinels run.
 *
 * @param elsewhere selects their pods, unless those are the component's own
 */
record Sentinels(RedisCli cli, @Nullable LabelSelector elsewhere) {
    static final int USUAL_PORT = 26379;
    private static final String RECONNECT = Scripts.read(Sentinels.class, "reconnect.sh");

    Sentinels(Container container, @Nullable LabelSelector elsewhere) {
        this(new RedisCli(container, USUAL_PORT), elsewhere);
    }

    boolean inOwnPods() {
        return elsewhere == null;
    }

    List<Watcher> ask(ComponentState state) {
        return ask(state, List.of());
    }

    /** @param heard those that have answered already */
    List<Watcher> ask(ComponentState state, List<Watcher> heard) {
        List<Pod> pods =
                elsewhere == null ? state.pods() : Lookup.list(state.api().pods(), state.namespace(), elsewhere);
        return Parallel.map(
                pods.stream()
                        .filter(pod -> Pods.running(pod, cli.container().getName()))
                        .toList(),
                pod -> heard.stream()
                        .filter(watcher -> watcher.answers() && watcher.name().equals(Pods.name(pod)))
                        .findFirst()
                        .orElseGet(() -> Watcher.ask(state, pod, cli)));
    }

    /** Has the Sentinels beside the other members dial the new pods now. */
    void reconnectTo(ComponentState state, List<String> members) {
        Parallel.map(
                state.running(cli.container().getName()).stream()
                        .filter(pod -> inOwnPods() && !members.contains(Pods.name(pod)))
                        .toList(),
                pod -> cli.ask(state, pod, RECONNECT));
    }

    /** With fewer than three there is no failover to preserve. */
    static Optional<String> restartObstacle(List<Watcher> watchers, int expected) {
        return expected < 3 ? Optional.empty() : tooFew(watchers, expected - 1);
    }

    static Optional<String> tooFew(List<Watcher> watchers, int replicas) {
        return watchers.stream()
                .flatMap(watcher -> watcher.watches().stream())
                .filter(watch -> watch.master().number("quorum") > replicas)
                .map(watch -> "the Sentinels' quorum for " + watch.name() + " is "
                        + watch.master().number("quorum") + ", so " + replicas
                        + " of them could not fail over; lower the quorum first")
                .findFirst();
    }
}
