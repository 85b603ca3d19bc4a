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
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Ends a wait early when a member keeps failing in the same way. A member that is only slow gets its full time. The kubelet retries an image pull
 * or a container start after 10 s, then 20 s, and so on.
 */
final class StartupFailures {
    /** How long a pod must be missing before dbops looks in Events for the cause. Most pods are recreated sooner, which saves that API call. */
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

    /** Tracks startup failures for one wait. {@code container} is the name of the database's container. */
    StartupFailures(Scope scope, String container) {
        this(scope.memberTimeout(), container, Heartbeat::spent);
    }

    StartupFailures(Duration memberTimeout, String container, Supplier<Duration> clock) {
        this.container = container;
        this.memberTimeout = memberTimeout;
        this.timeToStart = Pods.timeToStart(memberTimeout);
        this.clock = clock;
    }

    /** Throws if a member keeps failing to start. Otherwise describes the first startup failure seen so far, or returns empty if none. */
    Optional<String> check(ComponentState state, List<Member> members) {
        List<String> startFailures = new ArrayList<>();
        checkCreation(state, members.stream().map(Member::name).toList()).ifPresent(startFailures::add);
        for (Member member : members) {
            Optional<Pod> pod = state.pod(member.name()).filter(each -> !Pods.terminating(each));
            if (pod.isPresent() && !member.healthy()) {
                Optional<String> crash = Pods.statuses(pod.get())
                        .flatMap(status -> checkRestarts(state, member, pod.get(), status).stream())
                        .findFirst();
                checkStart(member, pod.get(), crash);
                crash.ifPresent(startFailures::add);
            }
        }
        return startFailures.stream().findFirst();
    }

    /** Describes a pod that the API server refuses to create, for example because of a ResourceQuota. Throws if the refusal persists. */
    Optional<String> checkCreation(ComponentState state, List<String> members) {
        HasMetadata workload = state.resource();
        if (workload instanceof Deployment deployment) {
            String uid = Pods.uid(deployment);
            return Warnings.refusedPods(deployment)
                    .map(why -> refused("a pod of " + Pods.name(deployment), why, failingFor(uid)));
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

    /** Describes a refused pod creation, and throws only if that has lasted a while, since a ResourceQuota briefly keeps counting the old pod. */
    private String refused(String pod, String why, Duration time) {
        String message = pod + " cannot be created: " + why + Failures.NEXT
                + "fix the quota or policy that rejects the pod, then change any annotation of the workload, so that its controller tries again at once";
        if (time.compareTo(timeToStart) >= 0) {
            throw new PermanentFailure(message);
        }
        return message;
    }

    private Optional<String> checkRestarts(ComponentState state, Member member, Pod pod, ContainerStatus status) {
        String key = Pods.uid(pod) + "/" + status.getName();
        int all = Pods.restarts(pod, status.getName());
        int restarts = all - restartsAtFirst.computeIfAbsent(key, first -> all);
        boolean down = status.getState().getRunning() == null;
        boolean justDied = all > requireNonNullElse(restartsAtLast.put(key, all), all) || down;
        boolean init = pod.getStatus().getInitContainerStatuses().contains(status);
        // Ignore a sidecar's restarts unless the pod cannot start: an exporter may fail only because the database is
        // still starting.
        boolean matters = status.getName().equals(container) || (down && member.cannotStart());
        if (!matters || all == 0 || (restarts == 0 && !down)) {
            return Optional.empty();
        }
        ContainerStateTerminated end = Pods.lastExit(status).orElse(null);
        if (end == null || (init && Integer.valueOf(0).equals(end.getExitCode()))) {
            return Optional.empty();
        }
        ContainerExit exit = ContainerExit.of(state.api(), pod, status.getName(), end);
        String message = member.name() + " has been restarted " + (all == 1 ? "once" : all + " times")
                + " without coming up: " + exit.cause() + Failures.NEXT + exit.advice();
        boolean overdue = failingFor(key).compareTo(timeToStart) >= 0;
        if (overdue && justDied && restarts >= (exit.killed() ? KILLS : CRASHES)) {
            throw new PermanentFailure(message);
        }
        // Do not report a single ordinary restart: some servers restart once by design, as MySQL does after a clone.
        return exit.killed() || all > 1 ? Optional.of(message) : Optional.empty();
    }

    private void checkStart(Member member, Pod pod, Optional<String> crash) {
        String key = Pods.uid(pod);
        if (Pods.unschedulable(pod).isPresent()) {
            // Give an unschedulable pod the whole member timeout, because an autoscaler may take minutes to add a node.
            if (failingFor(key + " unscheduled").compareTo(memberTimeout) >= 0) {
                throw new PermanentFailure(
                        member.condition() + ", for " + Durations.format(memberTimeout) + " now" + Failures.NEXT
                                + "make room for the pod on a node, or give a longer --member-timeout if a node is being added");
            }
        } else if (member.cannotStart() && failingFor(key).compareTo(timeToStart) >= 0) {
            throw new PermanentFailure(crash.orElse(member.condition() + ", for " + Durations.format(timeToStart)
                    + " now" + Failures.NEXT + "fix what keeps it from starting, then try again"));
        }
    }

    private Duration failingFor(String key) {
        Duration now = clock.get();
        return now.minus(failingSince.computeIfAbsent(key, first -> now));
    }

    /**
     * Why a container last terminated.
     *
     * @param killed whether a memory limit or a probe killed the container, which is likely to happen again
     */
    record ContainerExit(String cause, String advice, boolean killed) {
        /** The exit codes that a container may have after the kubelet stops it: 0 or 143 after SIGTERM, and 137 after SIGKILL. */
        private static final Set<Integer> SIGNALLED = Set.of(0, 137, 143);

        static ContainerExit of(KubernetesClient api, Pod pod, String container, ContainerStateTerminated end) {
            Optional<Container> spec = Pods.allContainers(pod.getSpec()).stream()
                    .filter(each -> each.getName().equals(container))
                    .findFirst();
            if ("OOMKilled".equals(end.getReason())) {
                String limit = spec.map(Container::getResources)
                        .map(resources -> resources.getLimits().get("memory"))
                        .map(amount -> ", with a limit of " + amount)
                        .orElse("");
                String cause = "the container " + container + " ran out of memory (OOMKilled" + limit + ")";
                return new ContainerExit(cause, "give it more memory, or have the server use less", true);
            }
            int code = requireNonNullElse(end.getExitCode(), 0);
            boolean probed = spec.filter(each -> each.getLivenessProbe() != null || each.getStartupProbe() != null)
                    .isPresent();
            Optional<String> probe = probed ? Warnings.killingProbe(api, pod, container) : Optional.empty();
            if (probe.isPresent()) {
                String cause = "its " + probe.get() + " probe failed, so the kubelet killed the container " + container;
                return new ContainerExit(cause, probeAdvice(probe.get()), true);
            }
            String exited = "the container " + container + " exited with code " + code;
            if (!probed || !SIGNALLED.contains(code)) {
                return new ContainerExit(exited, "fix what makes it exit, then try again", false);
            }
            String describe = "'kubectl describe pod -n " + Pods.namespace(pod) + " " + Pods.name(pod) + "'";
            String advice =
                    "see whether " + describe + " shows a failed liveness probe; if so, " + probeAdvice("liveness");
            return new ContainerExit(exited + ", as it does when its liveness probe fails", advice, false);
        }

        private static String probeAdvice(String probe) {
            return probe.equals("startup")
                    ? "raise the startupProbe's failureThreshold to cover the server's recovery or first sync"
                    : "have the livenessProbe pass while the server recovers or syncs, or add a startupProbe that covers that time";
        }
    }
}
