package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.engine.postgres.patroni.PatroniView.PatroniMember;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Writers;
import dev.dbops.steps.Handover;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * Requests a switchover from Patroni. Patroni checks the outcome only once a second before it replies, and clients may be paused
 * meanwhile, so dbops watches the candidate too.
 */
record PatroniSwitchover(PatroniApi api, String container, String roleLabel) {
    private static final Duration SHORTEST_POLL = Duration.ofMillis(20);
    /** As long as PgBouncer stays paused. */
    private static final Duration TIME_TO_PROMOTE = Duration.ofSeconds(30);
    /** Longer than either command that runs in the primary's pod may take. */
    private static final Duration LIMIT = Duration.ofMinutes(2);

    /** Returns when the candidate has been promoted, or Patroni has replied with anything but a refusal. */
    void request(ComponentState state, Handover handover) {
        ObjectNode request = Payloads.json().createObjectNode();
        request.put("leader", handover.from().name());
        request.put("candidate", handover.to().name());
        Pod primary = state.requirePod(handover.from());
        Heartbeat.beat(); // the request is sent from another thread, which would not notice that this attempt is over
        CompletableFuture<PatroniApi.Reply> reply =
                Parallel.start(() -> api.call(state, primary, "POST", "/switchover", request));
        CompletableFuture<Boolean> exited = Parallel.start(() -> PostgresServer.awaitExit(state, primary, container))
                .exceptionally(unknown -> false);
        isDoneWithin(CompletableFuture.anyOf(reply, exited), LIMIT);
        if (exited.getNow(false)) {
            leaveService(state, primary);
            if (awaitPromotion(reply, state, handover)) {
                return;
            }
        }
        if (!isDoneWithin(reply, LIMIT)) {
            throw new IllegalStateException("Patroni did not reply to the switchover request");
        }
        requireNotRefused(reply.join(), state, primary);
    }

    /**
     * Removes the role label of a primary that has shut down, up to a second before Patroni does. kube-proxy applies at most one
     * change a second, so Patroni's removal would delay the new primary's entry into the Service. If the switchover is aborted,
     * Patroni puts the label back by itself.
     */
    private void leaveService(ComponentState state, Pod primary) {
        Probes.ifResponds(() -> Patch.merge(state.podResource(primary), (pod, patch) -> {
            if (Pods.uid(pod).equals(Pods.uid(primary))
                    && Writers.of(pod, "metadata", "labels", roleLabel).equals(Optional.of("Patroni"))
                    && api.member(state, pod).state().equals("stopping")) {
                patch.at("/metadata/labels").putNull(roleLabel);
            }
        }));
    }

    /** Returns whether another member is primary in time. Patroni may reply that all is well, and then fall back to the old primary. */
    private boolean awaitPromotion(CompletableFuture<?> reply, ComponentState state, Handover handover) {
        Stopwatch waited = Stopwatch.createStarted();
        while (waited.elapsed().compareTo(TIME_TO_PROMOTE) < 0) {
            LockSupport.parkNanos(
                    Durations.longer(SHORTEST_POLL, waited.elapsed().dividedBy(50))
                            .toNanos());
            Heartbeat.beat();
            List<Pod> asked = reply.isDone()
                    ? state.pods()
                    : state.pod(handover.to()).stream().toList();
            List<Pod> leaders =
                    Probes.onEach(asked, pod -> Optional.of(pod).filter(any -> holdsLeaderLock(state, pod)));
            if (Pods.names(leaders).equals(List.of(handover.from().name()))) {
                throw new PermanentFailure(
                        "Patroni did not promote " + handover.to().name() + ", and made "
                                + handover.from().name() + " primary again" + Failures.NEXT + "see "
                                + PodLogs.command(state.requirePod(handover.to()), container) + " for the reason");
            } else if (!leaders.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private void requireNotRefused(PatroniApi.Reply reply, ComponentState state, Pod primary) {
        // Two errors are not refusals: "leader name does not match" means that an earlier attempt already switched
        // over, and a 503 may be only a timeout, or say "failed" of a switchover that is about to succeed.
        boolean refused = (reply.status() / 100 == 4 && !reply.body().contains("leader name does not match"))
                || (reply.status() == 503 && reply.body().contains("failed") && holdsLeaderLock(state, primary));
        if (refused) {
            throw new PermanentFailure("Patroni refused the switchover (" + reply.status() + "): "
                    + api.reason(reply, primary) + "; " + Pods.name(primary) + " is still primary");
        }
    }

    private boolean holdsLeaderLock(ComponentState state, Pod pod) {
        PatroniMember primary = api.member(state, pod);
        return primary.isPrimary() && !primary.status().path("cluster_unlocked").asBoolean();
    }

    /** Throws the work's own exception if it has failed. */
    private static boolean isDoneWithin(CompletableFuture<?> work, Duration limit) {
        try {
            Heartbeat.await(work, limit);
            return true;
        } catch (TimeoutException notYet) {
            return false;
        }
    }
}
