package dev.dbops.platform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Names;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobList;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.ScalableResource;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Job from a CronJob's template. The CronJob does not own it, since its history limits could remove the Job before its end was seen. */
final class CronJobBackup implements BackupMethod {
    private static final String LABEL = "dbops.dev/backup-of";
    private static final int KEEP_AT_LEAST_SECONDS = 24 * 3600;
    private static final Duration TIME_TO_START = Duration.ofMinutes(1);

    private final KubernetesClient api;
    private final String namespace;
    private final String cronJob;

    /** Kept from one look to the next: a Job that restarts its containers in place deletes the pod when it gives up. */
    private String lastLines = "no pod of it was seen to fail";

    private String lastFailure = "";

    CronJobBackup(KubernetesClient api, String namespace, String cronJob) {
        this.api = api;
        this.namespace = namespace;
        this.cronJob = cronJob;
    }

    @Override
    public String title() {
        return "CronJob " + cronJob;
    }

    @Override
    public void check() {
        template();
    }

    @Override
    public Optional<String> running() {
        return all().filter(this::runs).map(job -> "Job " + Pods.name(job)).findFirst();
    }

    /** Two runs that waited for the same backup choose the same name, and so share one Job instead of writing the same dump at once. */
    @Override
    public String nextName() {
        return BackupMethods.name(
                cronJob,
                all().filter(job -> !runs(job))
                        .map(job -> job.getMetadata().getUid())
                        .sorted()
                        .collect(joining()));
    }

    @Override
    public void start(String name) {
        JobTemplateSpec template = template();
        Job job = new JobBuilder()
                .withMetadata(template.getMetadata())
                .editOrNewMetadata()
                .withName(name)
                .withNamespace(namespace)
                .addToLabels(LABEL, cronJob)
                .endMetadata()
                .withNewSpecLike(template.getSpec())
                .withTtlSecondsAfterFinished(Math.max(
                        KEEP_AT_LEAST_SECONDS,
                        requireNonNullElse(template.getSpec().getTtlSecondsAfterFinished(), 0)))
                .endSpec()
                .build();
        jobs().resource(job).create();
    }

    /** Only the Job's own verdict counts, since it may try again after a pod has failed. */
    @Override
    public Finding<String> outcome(String name) {
        Job job = jobs().withName(name).get();
        if (job == null) {
            throw new PermanentFailure("the backup Job " + name + " was deleted before it was seen to complete");
        } else if (Jobs.condition(job, "Complete").isPresent()) {
            return Finding.found("Job " + name);
        }
        List<Pod> pods = pods(job);
        pods.stream()
                .filter(pod -> failedContainer(pod).isPresent())
                .reduce((earlier, later) -> later)
                .ifPresent(this::noteFailure);
        Jobs.condition(job, "Failed").ifPresent(failed -> {
            throw new PermanentFailure(
                    "the backup Job " + name + " failed (" + failed.getMessage() + "); " + lastLines);
        });
        Optional<String> stuck = whyStuck(pods);
        if (stuck.isPresent() && Heartbeat.spent().compareTo(TIME_TO_START) >= 0) {
            throw new PermanentFailure(
                    "the backup Job " + name + " " + stuck.get() + "; mend " + title() + ", and delete the Job");
        }
        return Finding.notYet("Job " + name + " "
                + stuck.or(() -> pods.stream()
                                .flatMap(pod -> Pods.unschedulable(pod).stream())
                                .findFirst())
                        .orElse(
                                pods.isEmpty()
                                        ? "has no pod"
                                        : lastFailure.isEmpty()
                                                ? "is still running"
                                                : "is trying again; " + lastLines));
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        return List.of(jobs(), api.pods().inNamespace(namespace).withLabel("job-name"));
    }

    private JobTemplateSpec template() {
        return Lookup.find(api.batch().v1().cronjobs(), namespace, cronJob)
                .orElseThrow(() -> new Refusal(BackupMethods.ANNOTATION + " names " + title()
                        + ", which does not exist; CronJobs in " + namespace + ": "
                        + Names.list(api.batch().v1().cronjobs().inNamespace(namespace).list().getItems().stream()
                                .map(Pods::name)
                                .toList())))
                .getSpec()
                .getJobTemplate();
    }

    private NonNamespaceOperation<Job, JobList, ScalableResource<Job>> jobs() {
        return api.batch().v1().jobs().inNamespace(namespace);
    }

    /** Those that its schedule, kubectl create job --from, or dbops made. */
    private Stream<Job> all() {
        return jobs().list().getItems().stream()
                .filter(job -> Pods.label(job, LABEL).equals(Optional.of(cronJob))
                        || job.getMetadata().getOwnerReferences().stream()
                                .anyMatch(owner -> owner.getKind().equals("CronJob")
                                        && owner.getName().equals(cronJob)));
    }

    private List<Pod> pods(Job job) {
        return Lookup.list(api.pods(), namespace, "job-name=" + Pods.name(job)).stream()
                .sorted(Comparator.comparing(pod -> pod.getMetadata().getCreationTimestamp()))
                .toList();
    }

    private void noteFailure(Pod pod) {
        ContainerStatus failed = failedContainer(pod).orElseThrow();
        String failure = Pods.name(pod) + " " + failed.getRestartCount();
        if (!failure.equals(lastFailure)) {
            lastLines = PodLogs.quote(api, pod, failed.getName());
            lastFailure = failure;
        }
    }

    private boolean runs(Job job) {
        return Jobs.condition(job, "Complete")
                        .or(() -> Jobs.condition(job, "Failed"))
                        .isEmpty()
                && !job.isMarkedForDeletion()
                && !Boolean.TRUE.equals(job.getSpec().getSuspend())
                && whyStuck(pods(job)).isEmpty();
    }

    /** As with an image that cannot be pulled. Such a Job never ends by itself. */
    private static Optional<String> whyStuck(List<Pod> pods) {
        return pods.stream()
                .filter(pod -> failedContainer(pod).isEmpty())
                .flatMap(pod -> Pods.cannotStart(pod).stream())
                .findFirst();
    }

    private static Optional<ContainerStatus> failedContainer(Pod pod) {
        return Pods.statuses(pod)
                .filter(status -> status.getState().getRunning() == null)
                .filter(status -> Stream.of(status.getState(), status.getLastState())
                        .filter(state -> state != null && state.getTerminated() != null)
                        .limit(1)
                        .anyMatch(state -> state.getTerminated().getExitCode() != 0))
                .findFirst();
    }
}
