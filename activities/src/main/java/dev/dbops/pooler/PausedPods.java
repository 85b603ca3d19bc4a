package dev.dbops.pooler;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.HeldClients;
import dev.dbops.failure.Failures;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;

/** The pods that may have a pause of ours, each until it is seen to have resumed or stopped, and what their clients saw. */
final class PausedPods {
    private final String namespace;
    private final Map<String, PgBouncer> pods = new ConcurrentHashMap<>();

    /** Those that were read back as still paused, and what to say of them. */
    private final Map<String, String> stuck = new ConcurrentHashMap<>();

    private final Set<String> warnings = new CopyOnWriteArraySet<>();
    private final List<Duration> stalls = new CopyOnWriteArrayList<>();

    PausedPods(String namespace) {
        this.namespace = namespace;
    }

    List<PgBouncer> pods() {
        return List.copyOf(pods.values());
    }

    boolean has(PgBouncer pod) {
        return pods.containsKey(pod.name());
    }

    void add(PgBouncer pod) {
        pods.put(pod.name(), pod);
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    /** Returns once the pod has drained, or with the reason that it has not. */
    Optional<Obstacle> pause(Gateway gateway) {
        String name = gateway.pod().name();
        add(gateway.pod());
        try {
            Answer answer = gateway.hold(ClientHold.LIMIT, ClientHold.DRAIN_LIMIT);
            answer.stall().ifPresent(stalls::add);
            switch (answer.value("outcome").orElse("")) {
                case "held" -> {}
                case "paused" -> warn(name + " was paused by someone else, and stays so");
                case "idle" ->
                    warn(name + " had no connection to the database, and was left alone:"
                            + " it may have been paused by someone else");
                case "closing" -> {
                    return Optional.of(gateway.pod().shuttingDown());
                }
                default -> {
                    return Optional.of(new Obstacle(
                            gateway.sessionPooling() ? Obstacle.Kind.OPEN_SESSION : Obstacle.Kind.OPEN_TRANSACTION,
                            name,
                            name + " did not drain within " + Durations.format(ClientHold.DRAIN_LIMIT) + ": "
                                    + gateway.blockers(answer)));
                }
            }
            return Optional.empty();
        } catch (RuntimeException fault) {
            return Optional.of(gateway.pod().silence(fault));
        }
    }

    void release(Collection<PgBouncer> these) {
        Parallel.map(List.copyOf(these), pod -> {
            release(pod);
            return pod;
        });
    }

    /** The pod stays among the paused unless it has resumed or stopped. */
    void release(PgBouncer pod) {
        Answer answer;
        try {
            answer = pod.release();
        } catch (RuntimeException fault) {
            forgetIfStopped(pod);
            return;
        }
        answer.stall().ifPresent(stalls::add);
        if (answer.has("expired")) {
            warn("the hold in " + pod.name() + " ran out after " + Durations.format(ClientHold.LIMIT)
                    + ", before its route was seen to reach the primary, so its clients may have had errors");
        }
        if (answer.has("absent")) {
            stopped(pod);
        } else if (answer.has("closing")) {
            stuck.put(pod.name(), pod.name() + " was told to shut down during the hold, and now ignores RESUME");
        } else if (answer.has("paused")) {
            stuck.put(pod.name(), pod.name() + " is still paused after RESUME");
        } else {
            forget(pod);
        }
    }

    /** For a pod that did not answer. */
    void forgetIfStopped(PgBouncer pod) {
        try {
            if (pod.hasStopped()) {
                stopped(pod);
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
        }
    }

    /** What keeps the release from being complete. */
    Optional<String> outstanding() {
        return pods.keySet().stream()
                .sorted()
                .findFirst()
                .map(name -> stuck.getOrDefault(name, name + " has not confirmed that it has resumed"));
    }

    /** Stops waiting. Returns why clients still hang, if they are known to. */
    Optional<String> giveUp() {
        Optional<String> hanging = stuck.keySet().stream()
                .sorted()
                .findFirst()
                .map(name -> stuck.get(name) + ", so its clients hang" + Failures.NEXT
                        + "end it with 'kubectl delete pod " + name + " --now -n " + namespace + "'");
        pods.keySet().stream()
                .filter(name -> !stuck.containsKey(name))
                .forEach(name -> warn(name + " did not answer when it was released; it ends a hold by itself after "
                        + Durations.format(ClientHold.LIMIT)));
        pods.clear();
        stuck.clear();
        return hanging;
    }

    HeldClients report() {
        return new HeldClients(
                stalls.stream().max(Comparator.naturalOrder()).orElse(null), List.copyOf(warnings), null);
    }

    private void stopped(PgBouncer pod) {
        warn("clients-not-held: PgBouncer in " + pod.name()
                + " shut down during the hold, so its clients lost their connections");
        forget(pod);
    }

    private void forget(PgBouncer pod) {
        pods.remove(pod.name());
        stuck.remove(pod.name());
    }
}
