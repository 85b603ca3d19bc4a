package dev.dbops.recovery;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.isolation.CopyNetwork;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.kubernetes.ToolErrors;
import dev.dbops.kubernetes.Warnings;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a Job that runs against a copy, and that is tried only once. {@code title} names it in messages. */
record JobRun(KubernetesClient api, Copy copy, String name, String title) {
    boolean exists() {
        return job().get() != null;
    }

    /** Waits until the Job has succeeded, and returns the errors in its log, if any. */
    Optional<String> await(Duration limit) {
        var pods = api.pods().inNamespace(copy.namespace()).withLabel("job-name", name);
        List<Pod> ended = new Wait(title, limit, "give a longer --timeout", List.of(job(), pods))
                .until(() -> check(job().get(), pods.list().getItems(), limit));
        return ended.stream().flatMap(pod -> ToolErrors.in(api, pod).stream()).findFirst();
    }

    /** Goes by the template's own containers, because a service mesh may add a sidecar that never exits. */
    private Finding<List<Pod>> check(@Nullable Job job, List<Pod> pods, Duration limit) {
        if (job == null) {
            throw new PermanentFailure(title + " was deleted before it was seen to complete");
        }
        PodSpec template = job.getSpec().getTemplate().getSpec();
        for (Pod pod : pods) {
            Pods.allContainers(template).stream()
                    .filter(container -> container.getRestartPolicy() == null)
                    .map(Container::getName)
                    .filter(container -> Pods.exitCode(pod, container).orElse(0) != 0)
                    .findFirst()
                    .ifPresent(container -> {
                        throw new PermanentFailure(title + " failed with the exit code "
                                + Pods.exitCode(pod, container).orElse(0) + "; " + PodLogs.errors(api, pod, container)
                                + Failures.NEXT
                                + "if the backup is not at fault, see that the Job uses $DBOPS_TARGET_HOST and $DBOPS_BACKUP. To read its whole log, run 'kubectl logs -f -n "
                                + copy.namespace() + " -l " + CopyNetwork.CLIENT + "' while you try again");
                    });
        }
        Jobs.condition(job, "Failed").ifPresent(failed -> {
            throw new PermanentFailure(title + " failed (" + Redactor.line(String.valueOf(failed.getMessage())) + ")");
        });
        long done = pods.stream()
                .filter(pod -> template.getContainers().stream()
                        .allMatch(container ->
                                Pods.exitCode(pod, container.getName()).isPresent()))
                .count();
        if (done
                >= Objects.requireNonNullElse(
                        job.getSpec().getCompletions(),
                        Objects.requireNonNullElse(job.getSpec().getParallelism(), 1))) {
            return Finding.found(pods);
        } else if (Jobs.condition(job, "Complete").isPresent() && pods.isEmpty()) {
            throw new PermanentFailure("the pod of " + title + " was deleted before dbops could read its log");
        }
        Optional<String> stuck = pods.isEmpty()
                ? Warnings.refusedPods(api, job).map(why -> "cannot create its pod: " + why)
                : Pods.cannotStart(pods.get(0));
        if (stuck.isPresent() && Heartbeat.spent().compareTo(Pods.timeToStart(limit)) >= 0) {
            throw new PermanentFailure(title + " " + stuck.get() + Failures.NEXT + "fix its CronJob, then try again");
        }
        return Finding.notYet("Job " + name + " "
                + stuck.or(() -> pods.stream()
                                .flatMap(pod -> Pods.unschedulable(pod).stream())
                                .findFirst())
                        .orElse("is still running"));
    }

    private Resource<Job> job() {
        return api.batch().v1().jobs().inNamespace(copy.namespace()).withName(name);
    }
}
