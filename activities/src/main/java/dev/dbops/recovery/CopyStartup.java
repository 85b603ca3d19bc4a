package dev.dbops.recovery;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Warnings;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Waits for a copy to serve, and gives up early on a pod that keeps failing. */
record CopyStartup(Clusters clusters, Copy copy) {
    private static final Duration TIME_TO_FIRST_POD = Duration.ofMinutes(5);
    private static final int MOST_RESTARTS = 3;
    private static final int MOST_FAILED_PODS = 2;

    /** A copy that is healthy, as it was just seen. */
    record Serving(CopySource own, LiveComponent.Snapshot snapshot, Pod primary) {
        ComponentState state() {
            return snapshot.state();
        }
    }

    Serving awaitHealthy(Duration limit) {
        return await(limit, serving -> Optional.empty());
    }

    /** Waits until the copy is healthy, and {@code further} finds nothing pending. */
    Serving await(Duration limit, Function<Serving, Optional<Pending>> further) {
        var pods = clusters.api().pods().inNamespace(copy.namespace()).withLabel(Copy.LABEL, copy.id());
        AtomicBoolean hadPod = new AtomicBoolean();
        return new Wait(
                        copy.title() + " to be healthy",
                        limit,
                        "give a longer --member-timeout or --timeout",
                        List.of(pods))
                .until(() -> {
                    List<Pod> found = pods.list().getItems();
                    requireProgress(found, limit);
                    CopySource own = CopySource.ofCopy(clusters, copy);
                    hadPod.compareAndSet(false, !found.isEmpty());
                    if (found.isEmpty()) {
                        return Finding.notYet(hadPod.get() ? copy.name() + " has no pod" : whyNoPod(own));
                    } else if (found.stream().noneMatch(Pods::ready)) {
                        return Finding.notYet(Pods.name(found.get(0)) + " "
                                + Pods.whyNotReady(found.get(0))
                                        .replaceFirst(
                                                "cannot be scheduled.*unbound immediate.*",
                                                "is waiting for its PVC to be bound"));
                    }
                    LiveComponent.Snapshot snapshot = own.database().snapshot();
                    Optional<Pod> primary = own.primary(snapshot)
                            .filter(any -> !snapshot.component().database().unasked());
                    Optional<String> problem = snapshot.component().problem();
                    if (problem.isPresent() || primary.isEmpty()) {
                        return Finding.notYet(problem.orElse("dbops cannot see a primary in " + copy.name()));
                    }
                    Serving serving = new Serving(own, snapshot, primary.get());
                    return Finding.unless(further.apply(serving), serving);
                });
    }

    private String whyNoPod(CopySource own) {
        HasMetadata workload = own.cluster().resources().get(0);
        Optional<String> refused = workload instanceof Deployment deployment
                ? Warnings.refusedPods(deployment)
                : Warnings.refusedPod(clusters.api(), workload, copy.name() + "-0");
        if (refused.isPresent()) {
            throw new PermanentFailure("the pod of " + copy.title() + " cannot be created: " + refused.get()
                    + Failures.NEXT + "make room for it, then try again");
        }
        String state = copy.name() + " is " + own.cluster().availability().state() + ", and has no pod";
        if (Heartbeat.spent().compareTo(TIME_TO_FIRST_POD) >= 0) {
            throw new PermanentFailure(state + " after " + Durations.format(TIME_TO_FIRST_POD) + Failures.NEXT
                    + "read its controller's log, or its Events while you try again");
        }
        return state;
    }

    /** The pods include those of an operator's Jobs. Their logs go with the copy, so the errors are quoted here. */
    private void requireProgress(List<Pod> pods, Duration limit) {
        long failed = pods.stream()
                .filter(pod -> pod.getStatus() != null
                        && "Failed".equals(pod.getStatus().getPhase())
                        && !Pods.terminating(pod))
                .count();
        boolean late = Heartbeat.spentInAll().compareTo(Pods.timeToStart(limit)) >= 0;
        for (Pod pod : pods) {
            Optional<String> broken = Pods.statuses(pod)
                    .filter(status -> status.getState().getRunning() == null
                            && Pods.lastExit(status)
                                    .filter(exit -> exit.getExitCode() != 0)
                                    .isPresent())
                    .filter(status -> failed >= MOST_FAILED_PODS || status.getRestartCount() >= MOST_RESTARTS)
                    .map(ContainerStatus::getName)
                    .findFirst();
            if (broken.isPresent()) {
                throw new PermanentFailure(copy.title() + " does not start: container " + broken.get() + " of "
                        + Pods.name(pod) + " keeps failing; " + PodLogs.errors(clusters.api(), pod, broken.get())
                        + Failures.NEXT + advice());
            } else if (late
                    && Pods.cannotStart(pod)
                            .filter(why -> !why.contains("CrashLoop"))
                            .isPresent()) {
                throw new PermanentFailure(
                        Pods.name(pod) + " " + Pods.cannotStart(pod).orElse("") + Failures.NEXT + advice());
            }
        }
    }

    private String advice() {
        return copy.recovery() != null && copy.recovery().time() != null
                ? "--time must lie after the end of a backup, and before a commit whose WAL has been archived"
                : "follow its log while you try again: kubectl logs -f -n " + copy.namespace() + " -l " + Copy.LABEL;
    }
}
