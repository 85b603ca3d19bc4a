package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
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
 * @param elsewhere the selector of their pods, or null if they run in the component's own pods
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

    List<Sentinel> ask(ComponentState state) {
        return ask(state, List.of());
    }

    /** @param heard Sentinels that have already responded, and are not queried again */
    List<Sentinel> ask(ComponentState state, List<Sentinel> heard) {
        List<Pod> pods =
                elsewhere == null ? state.pods() : Lookup.list(state.api().pods(), state.namespace(), elsewhere);
        List<Pod> running = pods.stream()
                .filter(pod -> Pods.running(pod, cli.container().getName()))
                .toList();
        return Parallel.map(
                running,
                pod -> heard.stream()
                        .filter(one -> one.responds() && one.name().equals(Pods.name(pod)))
                        .findFirst()
                        .orElseGet(() -> Sentinel.ask(state, pod, cli)));
    }
    /** Makes the Sentinels in the other members' pods reconnect to the new pods now. */
    void reconnectTo(ComponentState state, List<String> members) {
        Parallel.map(
                state.running(cli.container().getName()).stream()
                        .filter(pod -> inOwnPods() && !members.contains(Pods.name(pod)))
                        .toList(),
                pod -> cli.ask(state, pod, RECONNECT));
    }

    /** Why one Sentinel cannot be spared for a restart. With fewer than three, there is no failover to preserve. */
    static Optional<Obstacle> restartObstacle(List<Sentinel> sentinels, int expected) {
        return expected < 3 ? Optional.empty() : tooFew(sentinels, expected - 1);
    }

    static Optional<Obstacle> tooFew(List<Sentinel> sentinels, int replicas) {
        for (Sentinel.Monitor monitor : monitors(sentinels)) {
            long quorum = monitor.master().number("quorum");
            if (quorum > replicas) {
                return Obstacle.of("the Sentinels' quorum for " + monitor.name() + " is " + quorum + ", so " + replicas
                        + " of them could not fail over; lower the quorum first");
            }
        }
        return Optional.empty();
    }

    /**
     * Describes a lost quorum. A failover needs both the configured quorum and a majority. Sentinels that never had a quorum (such
     * as a single one with a chart's default of 2) have not lost it. {@code expected} is their replica count, or 0 if unknown.
     */
    static Optional<String> lostQuorum(List<Sentinel> sentinels, int expected) {
        long responding = sentinels.stream().filter(Sentinel::responds).count();
        for (Sentinel.Monitor monitor : monitors(sentinels)) {
            long all = Math.max(expected, monitor.sentinels().size() + 1);
            long peers = monitor.sentinels().stream().filter(Fields::reachable).count();
            long left = Math.max(responding, 1 + peers);
            long needed = Math.max(monitor.master().number("quorum"), expected / 2 + 1);
            if (left < needed && all >= needed) {
                return Optional.of("there is no quorum: " + left + " of " + all
                        + " Sentinels answer, and a failover of " + monitor.name() + " needs " + needed);
            }
        }
        return Optional.empty();
    }

    static List<Sentinel.Monitor> monitors(List<Sentinel> sentinels) {
        return sentinels.stream()
                .flatMap(sentinel -> sentinel.monitors().stream())
                .toList();
    }

    Optional<Obstacle> scaleInObstacle(ComponentState state, int replicas) {
        return inOwnPods() && replicas < state.replicas() ? tooFew(ask(state), replicas) : Optional.empty();
    }

    Optional<Pending> forgetRemoved(ComponentState state) {
        return inOwnPods() ? new SentinelReset(state, cli, ask(state)).forgetSentinels() : Optional.empty();
    }
}
