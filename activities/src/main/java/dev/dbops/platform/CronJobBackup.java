package dev.dbops.platform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.kubernetes.Warnings;
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobList;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.ScalableResource;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Job from a CronJob's template. The CronJob owns it only to prevent overlap, since its history limits can then remove the Job before its end is seen. */
final class CronJobBackup implements BackupMethod {
    private static final String LABEL = "dbops.dev/backup-of";
    private static final int KEEP_AT_LEAST_SECONDS = 24 * 3600;
    private static final Duration TIME_TO_START = Duration.ofMinutes(1);
    private static final int TRIES_ON_CONFLICT = 5;

    private final KubernetesClient api;
    private final String namespace;
    private final String cronJob;

    /** Kept from one look to the next: a Job that restarts its containers in place deletes the pod when it gives up. */
    private String lastLines = "no pod of it was seen to fail";

    private String lastFailure = "";
    private @Nullable Job lastSeen;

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
        CronJobSchedule schedule = schedule();
        if (schedule.forbidsOverlap()) {
            schedule.requireRight();
        }
    }

    @Override
    public Optional<String> running() {
        // Read even where no Job is found: with a misspelt name, the real backup would go unseen.
        CronJobSchedule schedule = schedule();
        return all().filter(job -> runs(job) || schedule.hasYetToSeeEndOf(job))
                .map(job -> "Job " + Pods.name(job))
                .findFirst();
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

    /** Fails for now, to be tried again, if another has begun since the name was chosen. */
    @Override
    public void start(String name) {
        CronJobSchedule schedule = schedule();
        Job job = jobs().withName(name).get();
        if (job == null) {
            running().ifPresent(other -> {
                throw new IllegalStateException(other + " is still running");
            });
            job = create(name, schedule);
        }
        if (job.hasOwnerReferenceFor(schedule.cronJob()) && runs(job) && !schedule.counts(job)) {
            enter(job);
        }
    }

    /** Gives way if the schedule has fired in the moment before, in which the new Job's pod cannot have started. */
    private void enter(Job job) {
        for (int tried = 1; ; tried++) {
            CronJobSchedule schedule = schedule();
            try {
                if (!schedule.counts(job)) {
                    schedule.count(job);
                }
                break;
            } catch (KubernetesClientException failure) {
                if (!Faults.hasCode(failure, 409) || tried == TRIES_ON_CONFLICT) {
                    throw failure;
                }
            }
        }
        Optional<Job> other = all().filter(each -> !Pods.name(each).equals(Pods.name(job)) && runs(each))
                .findFirst();
        if (other.isPresent() && pods(job).stream().noneMatch(CronJobBackup::hasBegun)) {
            delete(job);
            throw new IllegalStateException("Job " + Pods.name(other.get()) + " is still running");
        }
    }

    private void delete(Job job) {
        jobs().resource(job)
                .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                .delete();
    }

    private Job create(String name, CronJobSchedule schedule) {
        JobTemplateSpec template = schedule.cronJob().getSpec().getJobTemplate();
        Job job = new JobBuilder()
                .withMetadata(template.getMetadata())
                .editOrNewMetadata()
                .withName(name)
                .withNamespace(namespace)
                .addToLabels(LABEL, cronJob)
                .withOwnerReferences(schedule.owners())
                .endMetadata()
                .withNewSpecLike(template.getSpec())
                .withTtlSecondsAfterFinished(Math.max(
                        KEEP_AT_LEAST_SECONDS,
                        requireNonNullElse(template.getSpec().getTtlSecondsAfterFinished(), 0)))
                .endSpec()
                .build();
        return jobs().resource(job).create();
    }

    /** Only the Job's own verdict counts, since it may try again after a pod has failed. */
    @Override
    public Finding<String> outcome(String name) {
        Job job = jobs().withName(name).get();
        if (job == null) {
            return outcomeOfDeleted(name);
        } else if (Jobs.condition(job, "Complete").isPresent()) {
            return Finding.found("Job " + name);
        }
        lastSeen = job;
        List<Pod> pods = pods(job);
        pods.stream()
                .filter(pod -> failedContainer(pod).isPresent())
                .reduce((earlier, later) -> later)
                .ifPresent(this::noteFailure);
        Jobs.condition(job, "Failed").ifPresent(failed -> {
            throw new PermanentFailure("the backup Job " + name + " failed ("
                    + Redactor.line(String.valueOf(failed.getMessage())) + "); " + lastLines);
        });
        boolean overdue = Heartbeat.spent().compareTo(TIME_TO_START) >= 0;
        Optional<String> stuck = pods.isEmpty() && overdue
                ? Warnings.refusedPods(api, job).map(why -> "cannot have its pod created: " + why)
                : whyStuck(pods);
        if (stuck.isPresent() && overdue) {
            delete(job); // or it could start unseen beside a later one, and keep the schedule from firing
            throw new PermanentFailure("the backup Job " + name + " " + stuck.get() + ", and was deleted"
                    + Failures.NEXT + "mend " + title() + ", then try again");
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

    /** A history limit of 0 removes a Job as it ends. The controller notes a success in the CronJob in the same pass. */
    private Finding<String> outcomeOfDeleted(String name) {
        Job job = lastSeen;
        if (job != null && !job.getMetadata().getOwnerReferences().isEmpty()) {
            CronJobSchedule schedule = schedule();
            if (schedule.counts(job)) {
                return Finding.notYet("Job " + name + " is gone, and " + title() + " does not yet say how it ended");
            } else if (schedule.succeededSince(job)) {
                return Finding.found("Job " + name);
            }
        }
        throw new PermanentFailure("the backup Job " + name + " was deleted before it was seen to complete"
                + (lastFailure.isEmpty() ? "" : "; " + lastLines));
    }

    private CronJobSchedule schedule() {
        return new CronJobSchedule(
                api,
                Lookup.find(api.batch().v1().cronjobs(), namespace, cronJob)
                        .orElseThrow(() -> new Refusal(BackupMethods.ANNOTATION + " names " + title()
                                + ", which does not exist; CronJobs in " + namespace + ": "
                                + Names.list(
                                        api.batch().v1().cronjobs().inNamespace(namespace).list().getItems().stream()
                                                .map(Pods::name)
                                                .toList()))));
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
        return !Jobs.ended(job)
                && !job.isMarkedForDeletion()
                && !Boolean.TRUE.equals(job.getSpec().getSuspend())
                && whyStuck(pods(job)).isEmpty();
    }

    /** As with an image that cannot be pulled. Such a Job never ends by itself. */
    private static Optional<String> whyStuck(List<Pod> pods) {
        return pods.stream()
                .filter(pod -> !hasBegun(pod))
                .flatMap(pod -> Pods.cannotStart(pod).stream())
                .findFirst();
    }

    /** Whether a container of it runs, or has failed and may be run again. */
    private static boolean hasBegun(Pod pod) {
        return failedContainer(pod).isPresent()
                || Pods.statuses(pod).anyMatch(status -> status.getState().getRunning() != null);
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
