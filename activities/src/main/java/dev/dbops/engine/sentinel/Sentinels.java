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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds and queries the Sentinels that monitor a Redis component.
 *
 * @param elsewhere the selector of the Sentinels' pods, or null if they run in the component's own pods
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

    /** Returns the state of every running Sentinel. Those in {@code heard} have already responded, and are not queried again. */
    List<Sentinel> ask(ComponentState state, List<Sentinel> heard) {
        List<Pod> pods =
                elsewhere == null ? state.pods() : Lookup.list(state.api().pods(), state.namespace(), elsewhere);
        List<Pod> running = pods.stream()
                .filter(pod -> Pods.running(pod, cli.containerName()))
                .toList();
        return Parallel.map(
                running,
                pod -> heard.stream()
                        .filter(one -> one.responds() && one.name().equals(Pods.name(pod)))
                        .findFirst()
                        .orElseGet(() -> Sentinel.ask(state, pod, cli)));
    }
    /** Makes the Sentinels in the other pods reconnect at once to the named members, whose pods have just been replaced. */
    void reconnectTo(ComponentState state, List<String> members) {
        List<Pod> others = new ArrayList<>(state.running(cli.containerName()));
        others.removeIf(pod -> !inOwnPods() || members.contains(Pods.name(pod)));
        Parallel.map(others, pod -> cli.ask(state, pod, RECONNECT));
    }

    /** Returns an obstacle if restarting one Sentinel would leave too few for a quorum. With fewer than three Sentinels, nothing is checked. */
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
     * Returns a message if too few Sentinels are reachable for a failover, which needs both the configured quorum and a majority. Ignores setups that
     * never had a quorum, such as one Sentinel with a quorum of 2. {@code expected} is the number of Sentinels, or 0 if unknown.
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

    /**
     * Makes Sentinels forget removed pods, with SENTINEL RESET. Otherwise a removed Sentinel counts towards the majority for ever. A
     * reset briefly clears all that a Sentinel knows, so the next one waits until it has rediscovered its peers. Each call does at most
     * one reset, and returns what to wait for.
     */
    record SentinelReset(ComponentState state, RedisCli cli, List<Sentinel> sentinels) {

        /** Resets one Sentinel that still lists a removed Sentinel. Does nothing unless all expected Sentinels respond, since one may only be down. */
        Optional<Pending> forgetSentinels() {
            List<String> ids = sentinels.stream()
                    .filter(Sentinel::responds)
                    .map(Sentinel::id)
                    .toList();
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
                    // Reset a Sentinel only while the primary is up, since it rediscovers replicas through the primary.
                    if (stale.test(monitor) && monitor.master().text("flags").equals("master")) {
                        Optional<Pending> rediscovery = rediscovery(monitor);
                        if (rediscovery.isPresent()) {
                            return rediscovery;
                        }
                        reset(sentinel, monitor);
                        return Pending.of("the Sentinel in " + sentinel.name()
                                + " is forgetting removed members (SENTINEL RESET)");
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
                    return Pending.of("the Sentinel in " + sentinel.name()
                            + " is still rediscovering the members after SENTINEL RESET");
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
}
