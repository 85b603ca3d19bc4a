package dev.dbops.platform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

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
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a backup by running a Job from a CronJob's template. The CronJob owns the Job only if that is needed to prevent overlapping backups,
 * because the CronJob's history limits can then delete the Job before dbops has seen the result.
 */
final class CronJobBackup implements BackupMethod {
    private static final String LABEL = "dbops.dev/backup-of";
    private static final int KEEP_AT_LEAST_SECONDS = 24 * 3600;
    private static final Duration TIME_TO_START = Duration.ofMinutes(1);
    private static final int TRIES_ON_CONFLICT = 5;

    private final KubernetesClient api;
    private final String namespace;
    private final String cronJob;

    /** The errors logged by the backup's last failed pod, saved because a Job with restartPolicy OnFailure deletes its pod when it gives up. */
    private String lastLines = "dbops saw none of its pods fail";

    private String lastFailure = "";
    private @Nullable Job lastSeen;
    private @Nullable String completed;
    private boolean logRead;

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
            schedule.requirePermission();
        }
        new BackupTemplate(schedule.cronJob()).waiter().ifPresent(waiter -> require(waiter, BackupTemplate.WAIT));
    }

    @Override
    public Optional<Instant> lastCompleted() {
        return Optional.ofNullable(schedule().cronJob().getStatus())
                .map(status -> status.getLastSuccessfulTime())
                .map(Instant::parse);
    }

    @Override
    public boolean keepsName() {
        return new BackupTemplate(schedule().cronJob()).readsItsName();
    }

    @Override
    public Optional<String> running() {
        // Always read the CronJob: if its name were misspelt, a running backup would go unnoticed.
        CronJobSchedule schedule = schedule();
        return all().filter(job -> runs(job) || schedule.hasYetToSeeEndOf(job))
                .map(job -> "Job " + Pods.name(job))
                .findFirst();
    }

    /** Returns the next backup Job's name. Two operations that waited for the same backup get the same name, and so share one Job. */
    @Override
    public String nextName(String revision) {
        // Ended Jobs may have been deleted, and a name that came back would overwrite an older backup.
        Stream<String> ended = all().filter(job -> !runs(job)).map(Pods::uid);
        return BackupMethods.name(
                cronJob,
                ended.sorted().collect(joining()) + revision + Instant.now().truncatedTo(ChronoUnit.MINUTES));
    }

    /** Creates the backup Job unless it exists. Throws a retryable error if another backup has started since the name was chosen. */
    @Override
    public void start(String name) {
        CronJobSchedule schedule = schedule();
        Job job = jobs().withName(name).get();
        if (job == null) {
            Optional<String> other = running();
            if (other.isPresent()) {
                throw new IllegalStateException(other.get() + " is still running");
            }
            job = create(name, name, schedule.cronJob(), schedule.owners());
        }
        if (job.hasOwnerReferenceFor(schedule.cronJob()) && runs(job) && !schedule.isActive(job)) {
            register(job);
        }
    }

    /** Adds dbops' Job to the CronJob's status.active, to hold off scheduled backups. If another backup got in first, deletes the Job unless it runs. */
    private void register(Job job) {
        for (int tried = 1; ; tried++) {
            CronJobSchedule schedule = schedule();
            try {
                if (!schedule.isActive(job)) {
                    schedule.addToActive(job);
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

    private Job create(String name, String backup, CronJob from, List<OwnerReference> owners) {
        JobTemplateSpec template = from.getSpec().getJobTemplate();
        int ttl = requireNonNullElse(template.getSpec().getTtlSecondsAfterFinished(), 0);
        Job job = new JobBuilder()
                .withMetadata(template.getMetadata())
                .editOrNewMetadata()
                .withName(name)
                .withNamespace(namespace)
                .addToLabels(LABEL, cronJob)
                .withOwnerReferences(owners)
                .endMetadata()
                .withNewSpecLike(template.getSpec())
                .withTtlSecondsAfterFinished(Math.max(KEEP_AT_LEAST_SECONDS, ttl))
                .endSpec()
                .build();
        Jobs.setVariables(job.getSpec().getTemplate().getSpec(), Map.of("DBOPS_BACKUP", backup));
        return jobs().resource(job).create();
    }

    /** Checks whether the backup Job has finished, and then the Job that waits for the backup, if there is one. */
    @Override
    public Finding<String> outcome(String name) {
        String waiting = name + "-w";
        if (completed == null) {
            Finding<String> own = outcomeOf(name);
            if (!(own instanceof Finding.Found<String> found)) {
                return own;
            }
            completed = found.value() + (logRead ? "" : ", whose log dbops did not check,");
            lastSeen = null;
        }
        Optional<String> waiter = new BackupTemplate(schedule().cronJob()).waiter();
        if (waiter.isEmpty()) {
            return Finding.found(completed);
        } else if (lastSeen == null && jobs().withName(waiting).get() == null) {
            create(waiting, name, require(waiter.get(), BackupTemplate.WAIT), List.of());
        }
        Finding<String> waited = outcomeOf(waiting);
        return waited instanceof Finding.Found<String> ? Finding.found(completed) : waited;
    }

    /** Fails if a pod that succeeded has logged its tool's error. Checks at once, since a history limit of 0 deletes the pod soon after. */
    private void requireCleanLog(String name, List<Pod> pods) {
        for (Pod pod : pods) {
            if (!logRead
                    && pod.getStatus() != null
                    && "Succeeded".equals(pod.getStatus().getPhase())
                    && new BackupTemplate(schedule().cronJob()).checksLog()) {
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

    /** Uses the Job's conditions rather than its pods', because the Job may retry a failed pod. */
    private Finding<String> outcomeOf(String name) {
        Job job = jobs().withName(name).get();
        if (job == null) {
            return outcomeOfDeleted(name);
        }
        lastSeen = job;
        List<Pod> pods = pods(job);
        requireCleanLog(name, pods);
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
            delete(job);
            throw new PermanentFailure("the backup Job " + name + " " + stuck.get() + ", and was deleted"
                    + Failures.NEXT + "fix " + title() + ", then try again");
        }
        Optional<String> blocked = stuck.or(() ->
                pods.stream().flatMap(pod -> Pods.unschedulable(pod).stream()).findFirst());
        String progress = lastFailure.isEmpty() ? "is still running" : "is trying again; " + lastLines;
        return Finding.notYet("Job " + name + " " + blocked.orElse(pods.isEmpty() ? "has no pod" : progress));
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        return List.of(jobs(), api.pods().inNamespace(namespace).withLabel("job-name"));
    }

    /** Reads a deleted Job's result from the CronJob's status. With a history limit of 0, Kubernetes deletes a Job as soon as it ends. */
    private Finding<String> outcomeOfDeleted(String name) {
        Job job = lastSeen;
        if (job != null && !job.getMetadata().getOwnerReferences().isEmpty()) {
            CronJobSchedule schedule = schedule();
            if (schedule.isActive(job)) {
                return Finding.notYet("Job " + name + " is gone, and " + title() + " does not show its result yet");
            } else if (schedule.succeededSince(job)) {
                return Finding.found("Job " + name);
            }
        }
        throw new PermanentFailure("the backup Job " + name + " was deleted before it was seen to complete"
                + (lastFailure.isEmpty() ? "" : "; " + lastLines));
    }

    private CronJobSchedule schedule() {
        return new CronJobSchedule(api, require(cronJob, BackupMethods.ANNOTATION));
    }

    private CronJob require(String name, String annotation) {
        return BackupMethods.requireCronJob(api, namespace, name, annotation);
    }

    private NonNamespaceOperation<Job, JobList, ScalableResource<Job>> jobs() {
        return api.batch().v1().jobs().inNamespace(namespace);
    }

    /** Returns the CronJob's Jobs, whether created by its schedule, by kubectl create job --from, or by dbops. */
    private Stream<Job> all() {
        return jobs().list().getItems().stream()
                .filter(job -> Pods.hasLabel(job, LABEL, cronJob)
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

    /** Returns the reason that a backup pod cannot start, such as a failed image pull, or empty if none. Kubernetes never fails a Job for that. */
    private static Optional<String> whyStuck(List<Pod> pods) {
        return pods.stream()
                .filter(pod -> !hasBegun(pod))
                .flatMap(pod -> Pods.cannotStart(pod).stream())
                .findFirst();
    }

    /** Whether one of the pod's containers is running, or has failed and may be restarted. */
    private static boolean hasBegun(Pod pod) {
        return failedContainer(pod).isPresent()
                || Pods.statuses(pod).anyMatch(status -> status.getState().getRunning() != null);
    }

    private static Optional<ContainerStatus> failedContainer(Pod pod) {
        return Pods.statuses(pod)
                .filter(status -> status.getState().getRunning() == null)
                .filter(status -> Pods.lastExit(status).stream().anyMatch(exit -> exit.getExitCode() != 0))
                .findFirst();
    }
}
