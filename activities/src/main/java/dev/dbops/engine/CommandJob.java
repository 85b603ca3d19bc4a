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

/** Runs a switchover command or an image version check in a Job. The Job is named after an idempotency key, so a retry reuses it. */
public record CommandJob(ComponentState state) {
    private static final String OWNER_LABEL = "dbops.dev/switchover-of";
    private static final String JOB_LABEL = "dbops.dev/job";
    private static final int SWITCHOVER_TTL_SECONDS = 3600;
    private static final int VERSION_TTL_SECONDS = 60;
    private static final int LOG_LINES = 40;

    /** The output of an image's version command. {@code failure} is the explanation to show if the output contains no version. */
    public record Result(String printed, String failure) {}

    public void start(String key, PodSpec pod, Duration limit) {
        String name = name("switchover", key);
        Map<String, String> labels = Map.of(OWNER_LABEL, owner(), JOB_LABEL, name);
        create(job(name, labels, pod, limit.plus(Handover.TIME_TO_FINISH), SWITCHOVER_TTL_SECONDS));
    }

    /** Waits for the switchover Job to succeed. Returns at once if it was never created. */
    public void follow(String key, Duration limit) {
        String name = name("switchover", key);
        Resource<Job> job =
                state.api().batch().v1().jobs().inNamespace(state.namespace()).withName(name);
        var pods = state.api().pods().inNamespace(state.namespace()).withLabel(JOB_LABEL, name);
        String advice =
                "check the switchover command in the dbops.dev/profile annotation, and run 'dbops describe' to see which member is primary";
        new Wait("the switchover Job to end", limit, advice, List.of(job, pods))
                .until(() -> checkSwitchover(job.get(), pods.list().getItems(), limit));
    }

    /** Deletes the switchover Jobs. If the latest Job failed, it is left until its TTL, because the failure message points to its log. */
    public void removeAll() {
        List<Job> jobs = Lookup.list(state.api().batch().v1().jobs(), state.namespace(), OWNER_LABEL + "=" + owner());
        Optional<Job> kept = jobs.stream()
                .max(Comparator.comparing((Job job) -> job.getMetadata().getCreationTimestamp())
                        // Creation times are in whole seconds, so break a tie in favour of the Job that did not fail.
                        .thenComparing(job -> !commandFailed(job)))
                .filter(this::commandFailed);
        for (Job job : jobs) {
            if (!kept.equals(Optional.of(job))) {
                delete(job);
            }
        }
    }

    /**
     * Runs an image's version command in a Job that has a member's nodeSelector and tolerations, but no volumes, variables or service
     * account token. Fails if the image cannot be pulled, because the pull would fail on every member too.
     */
    public Result checkVersion(
            String key, Pod model, String container, String image, List<String> command, Duration limit) {
        // Escape each $, or the kubelet would expand $(NAME) in the command.
        List<String> literal =
                command.stream().map(word -> word.replace("$", "$$")).toList();
        PodSpec pod = JobPods.beside(model, container, image, literal, List.of());
        pod.setAutomountServiceAccountToken(false);
        pod.getContainers().get(0).setEnv(List.of());
        pod.getContainers().get(0).setEnvFrom(List.of());
        String name = name("image", key);
        Job job = job(name, Map.of(JOB_LABEL, name), pod, limit, VERSION_TTL_SECONDS);
        try {
            create(job);
        } catch (KubernetesClientException failure) {
            if (Faults.permanent(failure)) {
                return new Result("", "the version check Job could not be created: " + Faults.describe(failure));
            }
            throw failure;
        }
        var pods = state.api().pods().inNamespace(state.namespace()).withLabel(JOB_LABEL, name);
        String awaited = "the image " + image + " to print its version";
        try {
            Result result = new Wait(awaited, limit, "run kubectl describe job " + name, List.of(pods))
                    .until(() -> readVersion(pods.list().getItems(), image, limit));
            delete(job);
            return result;
        } catch (PermanentFailure failure) {
            delete(job);
            throw failure;
        }
    }

    private Finding<Result> readVersion(List<Pod> pods, String image, Duration limit) {
        boolean late = Heartbeat.spentInAll().compareTo(Pods.timeToStart(limit)) >= 0;
        if (pods.isEmpty() || Pods.unschedulable(pods.get(0)).isPresent()) {
            String why = "the version check Job " + (pods.isEmpty() ? "has no pod" : Pods.whyNotReady(pods.get(0)));
            return late ? Finding.found(new Result("", why)) : Finding.notYet(why);
        }
        Pod pod = pods.get(0);
        Integer exit = Pods.exitCode(pod, JobPods.CONTAINER).orElse(null);
        if (exit != null && exit != 0) {
            return Finding.found(new Result(
                    "",
                    "the image does not seem to contain the database server: the version command exited with " + exit));
        } else if (exit != null) {
            var container = state.api().pods().resource(pod).inContainer(JobPods.CONTAINER);
            String log =
                    container.tailingLines(LOG_LINES).withReadyWaitTimeout(0).getLog();
            return Finding.found(new Result(log, "the image's version command printed no version"));
        }
        Optional<String> stuck = Pods.cannotStart(pod);
        if (stuck.isEmpty() || !late) {
            return Finding.notYet("its pod " + stuck.orElse("has not finished"));
        } else if (stuck.get().contains("Image")) {
            throw new PermanentFailure("a pod with " + image + " " + stuck.get() + Failures.NEXT
                    + "check the image's name and the pull secrets. No member was touched");
        }
        return Finding.found(new Result("", "the version check Job " + stuck.get()));
    }

    private boolean commandFailed(Job job) {
        return Jobs.condition(job, "Complete").isEmpty()
                && Lookup.list(state.api().pods(), state.namespace(), JOB_LABEL + "=" + Pods.name(job)).stream()
                        .flatMap(pod -> Pods.exitCode(pod, JobPods.CONTAINER).stream())
                        .anyMatch(code -> code != 0);
    }

    /** Checks whether the Job has ended, using its main container's exit code, because a service mesh may add a sidecar that never exits. */
    private Finding<Boolean> checkSwitchover(@Nullable Job job, List<Pod> pods, Duration limit) {
        if (job == null
                || Jobs.condition(job, "Complete").isPresent()
                || pods.stream()
                        .anyMatch(pod -> Pods.exitCode(pod, JobPods.CONTAINER).equals(Optional.of(0)))) {
            return Finding.found(true);
        }
        for (Pod pod : pods) {
            boolean failed =
                    pod.getStatus() != null && "Failed".equals(pod.getStatus().getPhase());
            if (failed || Pods.exitCode(pod, JobPods.CONTAINER).isPresent()) {
                throw new PermanentFailure(
                        "the switchover Job failed; " + PodLogs.quote(state.api(), pod, JobPods.CONTAINER));
            }
            Optional<String> stuck = Pods.cannotStart(pod);
            if (stuck.isPresent() && Heartbeat.spent().compareTo(Pods.timeToStart(limit)) >= 0) {
                throw new PermanentFailure("the switchover Job " + stuck.get());
            } else if (stuck.isPresent() || Pods.unschedulable(pod).isPresent()) {
                return Finding.notYet("the switchover Job " + Pods.whyNotReady(pod));
            }
        }
        var failed = Jobs.condition(job, "Failed");
        if (failed.isPresent()) {
            throw new PermanentFailure("the switchover Job failed: "
                    + Redactor.line(String.valueOf(failed.get().getMessage())));
        } else if (pods.isEmpty() && Heartbeat.spent().compareTo(Pods.timeToStart(limit)) >= 0) {
            Optional<String> refusal = Warnings.refusedPods(state.api(), job);
            if (refusal.isPresent()) {
                throw new PermanentFailure(
                        "the pod of the switchover Job cannot be created: " + refusal.get() + Failures.NEXT
                                + "change the ResourceQuota or admission policy that rejects the pod, then try again");
            }
        }
        return Finding.notYet("the Job " + Pods.name(job) + (pods.isEmpty() ? " has no pod" : " is still running"));
    }

    private Job job(String name, Map<String, String> labels, PodSpec pod, Duration limit, int ttlSeconds) {
        return new JobBuilder()
                .withNewMetadata()
                .withName(name)
                .withNamespace(state.namespace())
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .withBackoffLimit(0)
                .withActiveDeadlineSeconds(limit.toSeconds() + 30)
                .withTtlSecondsAfterFinished(ttlSeconds)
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
    }

    private void create(Job job) {
        try {
            state.api().resource(job).create();
        } catch (KubernetesClientException failure) {
            if (!Faults.alreadyExists(failure)) {
                throw failure;
            }
        }
    }

    private void delete(Job job) {
        state.api()
                .resource(job)
                .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                .delete();
    }

    private String owner() {
        return Digests.dnsLabel(state.cluster().name() + "." + state.component());
    }

    private static String name(String purpose, String key) {
        return "dbops-" + purpose + "-" + Digests.sha256(key).substring(0, 12);
    }
}
