package dev.dbops.activities;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Warnings;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Ends a wait early when a member fails in the same way again and again. One that is only slow gets its full time. The
 * kubelet retries a pull or a start after 10 s, then 20 s, and so on.
 */
final class Casualties {
    /** A pod is usually back sooner, and the wait is then spared a request. */
    private static final Duration MISSING_AFTER = Duration.ofSeconds(5);

    private static final int KILLS = 2;
    private static final int CRASHES = 3;

    private final String container;
    private final Duration memberTimeout;
    private final Duration timeToStart;
    private final Supplier<Duration> clock;
    private final Map<String, Duration> failingSince = new HashMap<>();
    private final Map<String, Integer> restartsAtFirst = new HashMap<>();
    private final Map<String, Integer> restartsAtLast = new HashMap<>();

    /** @param container the database's */
    Casualties(Scope scope, String container) {
        this(scope.memberTimeout(), container, Heartbeat::spent);
    }

    Casualties(Duration memberTimeout, String container, Supplier<Duration> clock) {
        this.container = container;
        this.memberTimeout = memberTimeout;
        this.timeToStart = Pods.timeToStart(memberTimeout);
        this.clock = clock;
    }

    /** Fails for a member that will not come up. Otherwise returns the cause and the advice for one that has had a setback. */
    Optional<String> check(ComponentState state, List<Member> members) {
        List<String> setbacks = new ArrayList<>();
        checkCreation(state, members.stream().map(Member::name).toList()).ifPresent(setbacks::add);
        for (Member member : members) {
            Optional<Pod> pod = state.pod(member.name()).filter(each -> !Pods.leaving(each));
            if (pod.isPresent() && !member.healthy()) {
                Optional<String> death = Pods.statuses(pod.get())
                        .flatMap(status -> checkRestarts(state, member, pod.get(), status).stream())
                        .findFirst();
                checkStart(member, pod.get(), death);
                death.ifPresent(setbacks::add);
            }
        }
        return setbacks.stream().findFirst();
    }

    /** The same for pods that the API server refuses to create, as for a ResourceQuota. */
    Optional<String> checkCreation(ComponentState state, List<String> members) {
        HasMetadata workload = state.resource();
        if (workload instanceof Deployment deployment) {
            return Warnings.refusedPods(deployment)
                    .map(why -> refused(
                            "a pod of " + Pods.name(deployment),
                            why,
                            failingFor(deployment.getMetadata().getUid())));
        }
        for (String member : members) {
            if (state.pod(member).isPresent()) {
                failingSince.remove(member);
            } else if (failingFor(member).compareTo(MISSING_AFTER) >= 0) {
                Optional<String> why = Warnings.refusedPod(state.api(), workload, member);
                if (why.isPresent()) {
                    return Optional.of(refused(member, why.get(), failingFor(member)));
                }
            }
        }
        return Optional.empty();
    }

    /** A quota goes on counting the old pod for some seconds. */
    private String refused(String pod, String why, Duration time) {
        String message = pod + " cannot be created: " + why + Failures.NEXT
                + "lift that limit, then change any annotation of the workload, so that its controller tries again at once";
        if (time.compareTo(timeToStart) >= 0) {
            throw new PermanentFailure(message);
        }
        return message;
    }

    private Optional<String> checkRestarts(ComponentState state, Member member, Pod pod, ContainerStatus status) {
        String key = pod.getMetadata().getUid() + "/" + status.getName();
        int all = Pods.restarts(pod, status.getName());
        int restarts = all - restartsAtFirst.computeIfAbsent(key, first -> all);
        boolean down = status.getState().getRunning() == null;
        boolean justDied = all > requireNonNullElse(restartsAtLast.put(key, all), all) || down;
        boolean init = pod.getStatus().getInitContainerStatuses().contains(status);
        // A sidecar, such as an exporter, may fail only because the server is still on its way.
        boolean matters = status.getName().equals(container) || (down && member.cannotStart());
        if (!matters || all == 0 || (restarts == 0 && !down)) {
            return Optional.empty();
        }
        return Death.last(status)
                .filter(end -> !(init && Integer.valueOf(0).equals(end.getExitCode())))
                .map(end -> Death.of(state.api(), pod, status.getName(), end))
                .flatMap(death -> {
                    String message = member.name() + " has been restarted " + (all == 1 ? "once" : all + " times")
                            + " without coming up: " + death.cause() + Failures.NEXT + death.advice();
                    boolean overdue = failingFor(key).compareTo(timeToStart) >= 0;
                    if (overdue && justDied && restarts >= (death.killed() ? KILLS : CRASHES)) {
                        throw new PermanentFailure(message);
                    }
                    // Some servers restart once by design, as MySQL does after a clone.
                    return death.killed() || all > 1 ? Optional.of(message) : Optional.empty();
                });
    }

    private void checkStart(Member member, Pod pod, Optional<String> death) {
        String key = pod.getMetadata().getUid();
        if (Pods.unschedulable(pod).isPresent()) {
            // An autoscaler may take minutes to add a node.
            if (failingFor(key + " unscheduled").compareTo(memberTimeout) >= 0) {
                throw new PermanentFailure(
                        member.condition() + ", for " + Durations.format(memberTimeout) + " now" + Failures.NEXT
                                + "make room for it, or give a longer --member-timeout if a node is on its way");
            }
        } else if (member.cannotStart() && failingFor(key).compareTo(timeToStart) >= 0) {
            throw new PermanentFailure(death.orElse(member.condition() + ", for " + Durations.format(timeToStart)
                    + " now" + Failures.NEXT + "mend what keeps it from starting, then try again"));
        }
    }

    private Duration failingFor(String key) {
        Duration now = clock.get();
        return now.minus(failingSince.computeIfAbsent(key, first -> now));
    }
}
