package dev.dbops.activities;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Engine;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Detects whether evicted database servers shut down cleanly, or are killed at the end of their grace period. A pod shows
 * its exit code only for a moment before it is deleted, so this needs a watch.
 */
final class Shutdowns implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Shutdowns.class);

    /** A pod annotation which says that the pod's predecessor was killed instead of shutting down cleanly. The value is the workflow run id. */
    private static final String FOLLOWS_KILL = "dbops.dev/follows-kill";

    private static final long USUAL_GRACE_SECONDS = 30;
    private static final int SIGKILL = 137;

    private final Engine engine;
    private final Map<PodId, Watch> watches = new HashMap<>();

    /** The pods that were killed at the end of their grace period, with that period in seconds. */
    private final Map<String, Long> killed = new ConcurrentSkipListMap<>();

    Shutdowns(Engine engine) {
        this.engine = engine;
    }

    /**
     * Returns a longer grace period for the eviction, or null if the pod's own is enough. With a period of 0, the pod object is deleted at once,
     * and its replacement can start on the volume while the old server still runs. A longer period in the pod template is used too, so that
     * raising terminationGracePeriodSeconds already protects the old pods.
     */
    static @Nullable Long grace(ComponentState state, Engine engine, Pod pod) {
        long own = requireNonNullElse(pod.getSpec().getTerminationGracePeriodSeconds(), USUAL_GRACE_SECONDS);
        long template = requireNonNullElse(state.podSpec().getTerminationGracePeriodSeconds(), 0L);
        long wanted = servesData(engine, pod)
                ? Math.max(USUAL_GRACE_SECONDS, template)
                : own == 0 ? USUAL_GRACE_SECONDS : own;
        return wanted > own ? wanted : null;
    }

    /** Fails if an evicted member was SIGKILLed earlier in this operation, since the next member would be too. A rollback is never stopped. */
    static void requireNoKill(Scope scope, ComponentState state) {
        if (scope.restoring() || scope.accepts(HazardCode.UNCLEAN_SHUTDOWN)) {
            return;
        }
        for (Pod pod : state.pods()) {
            if (Pods.hasAnnotation(pod, FOLLOWS_KILL, run())) {
                throw new PermanentFailure(HazardCode.UNCLEAN_SHUTDOWN.code() + ": " + Pods.name(pod)
                        + " was killed at the end of its grace period (exit code 137), so no other member was evicted"
                        + Failures.NEXT
                        + "raise terminationGracePeriodSeconds and make sure that the server gets the container's stop signal,"
                        + " or go ahead with --accept " + HazardCode.UNCLEAN_SHUTDOWN.code());
            }
        }
    }

    /** Starts watching each evicted pod whose database is still running, to see how it exits. */
    void follow(ComponentState state, List<PodId> evicted) {
        for (PodId id : evicted) {
            Optional<Pod> pod = state.pod(id).filter(each -> servesData(engine, each));
            if (pod.isPresent() && !watches.containsKey(id)) {
                watch(state, id).ifPresent(watch -> watches.put(id, watch));
            }
        }
    }

    /** Annotates the replacement of each SIGKILLed pod, so that the next eviction is refused. Returns a warning, or empty if no pod was killed. */
    Optional<String> record(ComponentState state, List<Member> successors) {
        if (!killed.isEmpty()) {
            boolean sameNames = successors.stream().anyMatch(member -> killed.containsKey(member.name()));
            successors.stream()
                    .filter(member -> !sameNames || killed.containsKey(member.name()))
                    .flatMap(member -> state.pod(member.name()).stream())
                    .forEach(pod -> Patch.merge(
                            state.api().resource(pod), (now, patch) -> patch.annotate(FOLLOWS_KILL, run())));
        }
        return killed.entrySet().stream()
                .map(kill -> kill.getKey() + " did not shut down within its grace period of " + kill.getValue()
                        + "s (terminationGracePeriodSeconds), and was killed")
                .reduce((one, other) -> one + "; " + other);
    }

    @Override
    public void close() {
        watches.values().forEach(Watch::close);
    }

    /** Whether the container was SIGKILLed at the end of its grace period. Exit code 137 from an OOM kill or a lost container does not count. */
    static boolean wasKilled(Pod pod, String container) {
        return Pods.terminating(pod)
                && Pods.statuses(pod, container)
                        .map(status -> status.getState().getTerminated())
                        .anyMatch(end -> end != null
                                && Integer.valueOf(SIGKILL).equals(end.getExitCode())
                                && !String.valueOf(end.getReason()).matches("ContainerStatusUnknown|OOMKilled"));
    }

    private Optional<Watch> watch(ComponentState state, PodId id) {
        Watcher<Pod> watcher = new Watcher<>() {
            private long grace;

            @Override
            public void eventReceived(Action action, Pod pod) {
                if (Pods.uid(pod).equals(id.uid())) {
                    // Keep the largest grace period seen, because the kubelet's final delete resets
                    // deletionGracePeriodSeconds to 0.
                    grace = Math.max(grace, requireNonNullElse(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L));
                    if (wasKilled(pod, engine.container())) {
                        killed.put(id.name(), grace);
                    }
                }
            }

            @Override
            public void onClose(WatcherException cause) {
                LOG.info("The shutdown of {} could not be watched to its end", id.name());
            }
        };
        try {
            var pods = state.api().pods().inNamespace(state.namespace());
            return Optional.of(pods.withName(id.name()).watch(Wait.watchOptions(), watcher));
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return Optional.empty(); // the caller's next poll opens the watch again
        }
    }

    /** Whether the pod runs a live database, for which a clean shutdown matters. Many other programs ignore SIGTERM and lose nothing by it. */
    private static boolean servesData(Engine engine, Pod pod) {
        String container = engine.container();
        return !Pods.markedHung(pod)
                && Pods.statuses(pod, container)
                        .anyMatch(status -> status.getState().getRunning() != null)
                && (engine.dataCheck().isPresent()
                        || KnownDatabase.in(Pods.container(pod, container)).isPresent());
    }

    private static String run() {
        return Heartbeat.runId().orElse("");
    }
}
