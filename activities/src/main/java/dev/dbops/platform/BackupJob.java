package dev.dbops.platform;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.kubernetes.ToolErrors;
import dev.dbops.kubernetes.Warnings;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows one Job of a backup to its end, and remembers what goes with its pods. */
final class BackupJob {
    private static final Duration TIME_TO_START = Duration.ofMinutes(1);

    private final KubernetesClient api;
    private final String namespace;
    private final String name;
    private final Supplier<CronJobSchedule> cronJob;

    /** The errors logged by the backup's last failed pod, saved because a Job with restartPolicy OnFailure deletes its pod when it gives up. */
    private String lastLines = "dbops saw none of its pods fail";

    private String lastFailure = "";
    private @Nullable Job lastSeen;
    private boolean logRead;

    BackupJob(KubernetesClient api, String namespace, String name, Supplier<CronJobSchedule> cronJob) {
        this.api = api;
        this.namespace = namespace;
        this.name = name;
        this.cronJob = cronJob;
    }

    boolean logWasChecked() {
        return logRead;
    }

    /** Uses the Job's conditions rather than its pods', because the Job may retry a failed pod. */
    Finding<String> outcome() {
        Job job = api.batch().v1().jobs().inNamespace(namespace).withName(name).get();
        if (job == null) {
            return outcomeOfDeleted();
        }
        lastSeen = job;
        List<Pod> pods = pods(api, job);
        requireCleanLog(pods);
        if (Jobs.condition(job, "Complete").isPresent()) {
            return Finding.found("Job " + name);
        }
        List<Pod> failedPods =
                pods.stream().filter(pod -> failedContainer(pod).isPresent()).toList();
        if (!failedPods.isEmpty()) {
            noteFailure(failedPods.get(failedPods.size() - 1));
        }
        var failed = Jobs.condition(job, "Failed");
        if (failed.isPresent()) {
            throw new PermanentFailure("the backup Job " + name + " failed ("
                    + Redactor.line(String.valueOf(failed.get().getMessage())) + "); " + lastLines);
        }
        boolean overdue = Heartbeat.spent().compareTo(TIME_TO_START) >= 0;
        Optional<String> stuck = pods.isEmpty() && overdue
                ? Warnings.refusedPods(api, job).map(why -> "cannot create its pod: " + why)
                : whyStuck(pods);
        if (stuck.isPresent() && overdue) {
            // Delete the stuck Job: it blocks the CronJob's schedule, and could start later during another backup.
            api.resource(job)
                    .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                    .delete();
            throw new PermanentFailure(
                    "the backup Job " + name + " " + stuck.get() + ", and was deleted" + Failures.NEXT + "fix "
                            + "CronJob " + Pods.name(cronJob.get().cronJob()) + ", then try again");
        }
        Optional<String> blocked = stuck.or(() ->
                pods.stream().flatMap(pod -> Pods.unschedulable(pod).stream()).findFirst());
        String progress = lastFailure.isEmpty() ? "is still running" : "is trying again; " + lastLines;
        return Finding.notYet("Job " + name + " " + blocked.orElse(pods.isEmpty() ? "has no pod" : progress));
    }

    /** Fails if a pod that succeeded has logged its tool's error. Checks at once, since a history limit of 0 deletes the pod soon after. */
    private void requireCleanLog(List<Pod> pods) {
        for (Pod pod : pods) {
            if (!logRead
                    && pod.getStatus() != null
                    && "Succeeded".equals(pod.getStatus().getPhase())
                    && new BackupTemplate(cronJob.get().cronJob()).checksLog()) {
                try {
                    ToolErrors.in(api, pod).ifPresent(errors -> {
                        throw new PermanentFailure(
                                "the backup Job " + name + " exited with 0, but its log has an error: " + errors
                                        + Failures.NEXT + "read 'kubectl logs -n " + namespace + " job/" + name
                                        + " --all-containers', and make the script fail when its tool does");
                    });
                } catch (KubernetesClientException failure) {
                    Faults.rethrowUnless(failure, 404);
                    continue;
                }
                logRead = true;
            }
        }
    }

    /** Reads a deleted Job's result from the CronJob's status. With a history limit of 0, Kubernetes deletes a Job as soon as it ends. */
    private Finding<String> outcomeOfDeleted() {
        Job job = lastSeen;
        if (job != null && !job.getMetadata().getOwnerReferences().isEmpty()) {
            CronJobSchedule schedule = cronJob.get();
            if (schedule.isActive(job)) {
                return Finding.notYet("Job " + name + " is gone, and " + "CronJob "
                        + Pods.name(cronJob.get().cronJob()) + " does not show its result yet");
            } else if (schedule.succeededSince(job)) {
                return Finding.found("Job " + name);
            }
        }
        throw new PermanentFailure("the backup Job " + name + " was deleted before it was seen to complete"
                + (lastFailure.isEmpty() ? "" : "; " + lastLines));
    }

    private void noteFailure(Pod pod) {
        ContainerStatus failed = failedContainer(pod).orElseThrow();
        String failure = Pods.name(pod) + " " + failed.getRestartCount();
        if (!failure.equals(lastFailure)) {
            lastLines = PodLogs.quote(api, pod, failed.getName());
            lastFailure = failure;
        }
    }

    /** Returns the reason that a backup pod cannot start, such as a failed image pull, or empty if none. Kubernetes never fails a Job for that. */
    static Optional<String> whyStuck(List<Pod> pods) {
        return pods.stream()
                .filter(pod -> !hasBegun(pod))
                .flatMap(pod -> Pods.cannotStart(pod).stream())
                .findFirst();
    }

    /** Whether one of the pod's containers is running, or has failed and may be restarted. */
    static boolean hasBegun(Pod pod) {
        return failedContainer(pod).isPresent()
                || Pods.statuses(pod).anyMatch(status -> status.getState().getRunning() != null);
    }

    private static Optional<ContainerStatus> failedContainer(Pod pod) {
        return Pods.statuses(pod)
                .filter(status -> status.getState().getRunning() == null)
                .filter(status -> Pods.lastExit(status).stream().anyMatch(exit -> exit.getExitCode() != 0))
                .findFirst();
    }

    static List<Pod> pods(KubernetesClient api, Job job) {
        return Lookup.list(api.pods(), Pods.namespace(job), "job-name=" + Pods.name(job)).stream()
                .sorted(Comparator.comparing(pod -> pod.getMetadata().getCreationTimestamp()))
                .toList();
    }
}
