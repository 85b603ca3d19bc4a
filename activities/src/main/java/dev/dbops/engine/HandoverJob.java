package dev.dbops.engine;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.kubernetes.Warnings;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a command once, follows it, and removes it. The Job is named for the handover, so a retry finds the same one. */
public record HandoverJob(ComponentState state) {
    private static final String OWNER_LABEL = "dbops.dev/switchover-of";
    private static final String JOB_LABEL = "dbops.dev/job";
    private static final int KEEP_IF_FORGOTTEN_SECONDS = 3600;

    public void start(String key, PodSpec pod, Duration limit) {
        Map<String, String> labels = Map.of(OWNER_LABEL, owner(), JOB_LABEL, name(key));
        Job job = new JobBuilder()
                .withNewMetadata()
                .withName(name(key))
                .withNamespace(state.namespace())
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .withBackoffLimit(0)
                .withActiveDeadlineSeconds(limit.plus(Handover.TIME_TO_FINISH).toSeconds() + 30)
                .withTtlSecondsAfterFinished(KEEP_IF_FORGOTTEN_SECONDS)
                .withNewTemplate()
                .withNewMetadata()
                .withLabels(labels)
                .endMetadata()
                .withSpec(new PodSpecBuilder(pod)
                        .withRestartPolicy("Never")
                        .withTerminationGracePeriodSeconds(2L)
                        .build())
                .endTemplate()
                .endSpec()
                .build();
        try {
            state.api().resource(job).create();
        } catch (KubernetesClientException failure) {
            if (!Faults.alreadyExists(failure)) {
                throw failure;
            }
        }
    }

    /** Returns once the command has ended well, or at once if the Job was never made. */
    public void follow(String key, Duration limit) {
        Resource<Job> job =
                state.api().batch().v1().jobs().inNamespace(state.namespace()).withName(name(key));
        var pods = state.api().pods().inNamespace(state.namespace()).withLabel(JOB_LABEL, name(key));
        new Wait(
                        "the switchover Job to end",
                        limit,
                        "check its command, and see who is primary with dbops describe",
                        List.of(job, pods))
                .until(() -> judge(job.get(), pods.list().getItems(), limit));
    }

    /** Leaves the latest Job if its command has failed, since the failure points to its log. Its TTL removes it. */
    public void removeAll() {
        List<Job> jobs = Lookup.list(state.api().batch().v1().jobs(), state.namespace(), OWNER_LABEL + "=" + owner());
        Optional<Job> kept = jobs.stream()
                .max(Comparator.comparing((Job job) -> job.getMetadata().getCreationTimestamp())
                        // Timestamps have whole seconds, and a Job that went well follows one that failed.
                        .thenComparing(job -> !commandFailed(job)))
                .filter(this::commandFailed);
        for (Job job : jobs) {
            if (!kept.equals(Optional.of(job))) {
                state.api()
                        .resource(job)
                        .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                        .delete();
            }
        }
    }

    private boolean commandFailed(Job job) {
        return Jobs.condition(job, "Complete").isEmpty()
                && Lookup.list(state.api().pods(), state.namespace(), JOB_LABEL + "=" + Pods.name(job)).stream()
                        .flatMap(pod -> Pods.exitCode(pod, JobPods.CONTAINER).stream())
                        .anyMatch(code -> code != 0);
    }

    /** By the command's own container: a service mesh may add one that never ends. */
    private Finding<Boolean> judge(@Nullable Job job, List<Pod> pods, Duration limit) {
        if (job == null
                || Jobs.condition(job, "Complete").isPresent()
                || pods.stream()
                        .anyMatch(pod -> Pods.exitCode(pod, JobPods.CONTAINER).equals(Optional.of(0)))) {
            return Finding.found(true);
        }
        for (Pod pod : pods) {
            if (inPhase(pod, "Failed") || Pods.exitCode(pod, JobPods.CONTAINER).isPresent()) {
                throw new PermanentFailure(
                        "the switchover Job failed; " + PodLogs.quote(state.api(), pod, JobPods.CONTAINER));
            }
            Optional<String> stuck = Pods.cannotStart(pod);
            if (stuck.isPresent() && Heartbeat.spent().compareTo(Pods.timeToStart(limit)) >= 0) {
                throw new PermanentFailure("the switchover Job " + stuck.get());
            } else if (stuck.or(() -> Pods.unschedulable(pod)).isPresent()) {
                return Finding.notYet("the switchover Job " + Pods.whyNotReady(pod));
            }
        }
        Jobs.condition(job, "Failed").ifPresent(failed -> {
            throw new PermanentFailure(
                    "the switchover Job failed: " + Redactor.line(String.valueOf(failed.getMessage())));
        });
        if (pods.isEmpty() && Heartbeat.spent().compareTo(Pods.timeToStart(limit)) >= 0) {
            Warnings.refusedPods(state.api(), job).ifPresent(why -> {
                throw new PermanentFailure("the pod of the switchover Job cannot be created: " + why + Failures.NEXT
                        + "lift that limit, then try again");
            });
        }
        return Finding.notYet("the Job " + Pods.name(job) + (pods.isEmpty() ? " has no pod" : " is still running"));
    }

    private static boolean inPhase(Pod pod, String phase) {
        return pod.getStatus() != null && phase.equals(pod.getStatus().getPhase());
    }

    private String owner() {
        return Digests.dnsLabel(state.cluster().name() + "." + state.component());
    }

    private static String name(String key) {
        return "dbops-switchover-" + Digests.sha256(key).substring(0, 12);
    }
}
