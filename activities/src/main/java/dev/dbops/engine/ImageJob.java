package dev.dbops.engine;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Runs one command in an image, placed as a member is but with no volume, variable or token, and removes the Job afterwards. */
public record ImageJob(ComponentState state, String key) {
    private static final String LABEL = "dbops.dev/job";
    private static final int LINES = 40;
    private static final int KEEP_IF_FORGOTTEN_SECONDS = 60;

    /** What the command printed, and why that may be nothing of use. */
    public record Result(String printed, String failure) {}

    /** Fails if the image cannot be pulled, as it would on every member. */
    public Result run(Pod model, String container, String image, List<String> command, Duration limit) {
        List<String> literal =
                command.stream().map(word -> word.replace("$", "$$")).toList(); // or the kubelet would expand it
        Job job = job(JobPods.beside(model, container, image, literal, List.of()), limit);
        var pods = state.api().pods().inNamespace(state.namespace()).withLabel(LABEL, name());
        try {
            state.api().resource(job).create();
        } catch (KubernetesClientException failure) {
            if (Faults.permanent(failure)) {
                return new Result("", "no Job could be made to ask it: " + Faults.describe(failure));
            } else if (!Faults.alreadyExists(failure)) {
                throw failure;
            }
        }
        try {
            Result result = new Wait(
                            "the image " + image + " to print its version",
                            limit,
                            "see the Events of the Job " + name(),
                            List.of(pods))
                    .until(() -> judge(pods.list().getItems(), image, limit));
            remove(job);
            return result;
        } catch (PermanentFailure failure) {
            remove(job);
            throw failure;
        }
    }

    private Finding<Result> judge(List<Pod> pods, String image, Duration limit) {
        boolean late = Heartbeat.spentInAll().compareTo(Pods.timeToStart(limit)) >= 0;
        if (pods.isEmpty() || Pods.unschedulable(pods.get(0)).isPresent()) {
            String why = "the Job that asks it " + (pods.isEmpty() ? "has no pod" : Pods.whyNotReady(pods.get(0)));
            return late ? Finding.found(new Result("", why)) : Finding.notYet(why);
        }
        Pod pod = pods.get(0);
        Optional<Integer> exit = Pods.exitCode(pod, JobPods.CONTAINER);
        if (exit.isPresent()) {
            return Finding.found(new Result(
                    exit.get() == 0
                            ? state.api()
                                    .pods()
                                    .resource(pod)
                                    .inContainer(JobPods.CONTAINER)
                                    .tailingLines(LINES)
                                    .withReadyWaitTimeout(0)
                                    .getLog()
                            : "",
                    exit.get() == 0
                            ? "it printed no version"
                            : "it seems to lack the server, as asking that for its version exited with " + exit.get()));
        }
        Optional<String> stuck = Pods.cannotStart(pod);
        if (stuck.isPresent() && late && stuck.get().contains("Image")) {
            throw new PermanentFailure("a pod with " + image + " " + stuck.get() + Failures.NEXT
                    + "check the image's name and the pull secrets. No member was touched");
        }
        return stuck.isPresent() && late
                ? Finding.found(new Result("", "the Job that asks it " + stuck.get()))
                : Finding.notYet("its pod " + stuck.orElse("has not ended"));
    }

    private Job job(PodSpec pod, Duration limit) {
        return new JobBuilder()
                .withNewMetadata()
                .withName(name())
                .withNamespace(state.namespace())
                .endMetadata()
                .withNewSpec()
                .withBackoffLimit(0)
                .withActiveDeadlineSeconds(limit.toSeconds() + 30)
                .withTtlSecondsAfterFinished(KEEP_IF_FORGOTTEN_SECONDS)
                .withNewTemplate()
                .withNewMetadata()
                .addToLabels(LABEL, name())
                .endMetadata()
                .withSpec(new PodSpecBuilder(pod)
                        .withRestartPolicy("Never")
                        .withTerminationGracePeriodSeconds(2L)
                        .withAutomountServiceAccountToken(false)
                        .editFirstContainer()
                        .withEnv(List.of())
                        .withEnvFrom(List.of())
                        .endContainer()
                        .build())
                .endTemplate()
                .endSpec()
                .build();
    }

    private void remove(Job job) {
        state.api()
                .resource(job)
                .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                .delete();
    }

    private String name() {
        return "dbops-image-" + Digests.sha256(key).substring(0, 12);
    }
}
