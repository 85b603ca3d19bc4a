package dev.dbops.pooler;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.Pending;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.pooler.PauseProblem.Kind;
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

/** Tracks each PgBouncer pod that dbops may have paused until it resumes or stops, and collects pause durations and warnings. */
final class PausedPods {
    private final String namespace;
    private final Duration limit;
    private final Map<String, PgBouncer> pods = new ConcurrentHashMap<>();

    /** The PgBouncer pods that are still paused after RESUME, each mapped to its error message. */
    private final Map<String, String> stuck = new ConcurrentHashMap<>();

    private final Set<String> warnings = new CopyOnWriteArraySet<>();
    private final List<Duration> stalls = new CopyOnWriteArrayList<>();

    PausedPods(String namespace, Duration limit) {
        this.limit = limit;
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

    /** Pauses a PgBouncer pod and waits for its transactions to end. Returns the problem if that fails, or empty on success. */
    Optional<PauseProblem> pause(PoolerPod pooler) {
        String name = pooler.name();
        add(pooler.pod());
        try {
            PgBouncer.Output output =
                    pooler.pod().pause(limit, ClientHold.DRAIN_LIMIT, pooler.addresses(), pooler.named());
            output.stall().ifPresent(stalls::add);
            switch (output.value("outcome").orElse("")) {
                case "held" -> {}
                case "paused" -> warn(name + " was paused by someone else, and stays so");
                case "idle" ->
                    warn(name + " had no connection to the database, and was left alone:"
                            + " it may have been paused by someone else");
                case "closing" -> {
                    return Optional.of(pooler.pod().shuttingDown());
                }
                default -> {
                    Kind kind = pooler.sessionPooling() ? Kind.OPEN_SESSION : Kind.OPEN_TRANSACTION;
                    String drain = Durations.format(ClientHold.DRAIN_LIMIT);
                    return pooler.pod()
                            .problem(kind, " did not drain within " + drain + ": " + pooler.blockers(output));
                }
            }
            return Optional.empty();
        } catch (RuntimeException fault) {
            return Optional.of(pooler.pod().noResponse(fault));
        }
    }

    void release(Collection<PgBouncer> these) {
        Parallel.map(List.copyOf(these), pod -> {
            release(pod);
            return pod;
        });
    }

    /** Resumes a PgBouncer pod, and stops tracking it once it is confirmed to have resumed or stopped. */
    void release(PgBouncer pod) {
        PgBouncer.Output output;
        try {
            output = pod.release();
        } catch (RuntimeException fault) {
            forgetIfStopped(pod);
            return;
        }
        output.stall().ifPresent(stalls::add);
        if (output.has("expired")) {
            warn("the pause in " + pod.name() + " expired after " + Durations.format(limit)
                    + ", before PgBouncer was seen to reach the new primary, so its clients may have had errors");
        }
        if (output.has("absent")) {
            stopped(pod);
        } else if (output.has("closing")) {
            stuck.put(pod.name(), pod.name() + " was told to shut down during the pause, and now ignores RESUME");
        } else if (output.has("paused")) {
            stuck.put(pod.name(), pod.name() + " is still paused after RESUME");
        } else {
            forget(pod);
        }
    }

    /** Stops tracking an unresponsive PgBouncer pod if Kubernetes shows that it has stopped. */
    void forgetIfStopped(PgBouncer pod) {
        try {
            if (pod.hasStopped()) {
                stopped(pod);
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
        }
    }

    /** Returns a message about the first PgBouncer pod that has not resumed yet, or empty if all have. */
    Optional<Pending> outstanding() {
        Optional<String> first = pods.keySet().stream().min(Comparator.naturalOrder());
        return first.map(
                name -> new Pending(stuck.getOrDefault(name, name + " has not confirmed that it has resumed")));
    }

    /** Stops tracking all PgBouncer pods, and fails if any is known to be still paused. */
    void giveUp() {
        Optional<String> hanging = stuck.keySet().stream()
                .sorted()
                .findFirst()
                .map(name -> stuck.get(name) + ", so its clients hang" + Failures.NEXT
                        + "end it with 'kubectl delete pod " + name + " --now -n " + namespace + "'");
        pods.keySet().stream()
                .filter(name -> !stuck.containsKey(name))
                .forEach(name -> warn(
                        name + " did not respond to RESUME; it resumes by itself after " + Durations.format(limit)));
        pods.clear();
        stuck.clear();
        if (hanging.isPresent()) {
            throw new PermanentFailure(hanging.get());
        }
    }

    PauseResult report() {
        return new PauseResult(
                stalls.stream().max(Comparator.naturalOrder()).orElse(null), List.copyOf(warnings), null);
    }

    private void stopped(PgBouncer pod) {
        warn("clients-not-held: PgBouncer in " + pod.name()
                + " shut down during the pause, so its clients lost their connections");
        forget(pod);
    }

    private void forget(PgBouncer pod) {
        pods.remove(pod.name());
        stuck.remove(pod.name());
    }
}
