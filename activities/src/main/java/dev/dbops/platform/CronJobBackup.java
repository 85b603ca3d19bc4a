package dev.dbops.platform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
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
    private static final int TRIES_ON_CONFLICT = 5;

    private final KubernetesClient api;
    private final String namespace;
    private final String cronJob;
    private final Map<String, BackupJob> followed = new HashMap<>();
    private @Nullable String completed;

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
        if (other.isPresent() && BackupJob.pods(api, job).stream().noneMatch(BackupJob::hasBegun)) {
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
                .addToAnnotations(Managers.NOT_FROM_GIT)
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
        if (completed == null) {
            Finding<String> own = follow(name).outcome();
            if (!(own instanceof Finding.Found<String> found)) {
                return own;
            }
            completed = found.value() + (follow(name).logWasChecked() ? "" : ", whose log dbops did not check,");
        }
        Optional<String> waiter = new BackupTemplate(schedule().cronJob()).waiter();
        String waiting = name + "-w";
        if (waiter.isEmpty()) {
            return Finding.found(completed);
        } else if (!followed.containsKey(waiting) && jobs().withName(waiting).get() == null) {
            create(waiting, name, require(waiter.get(), BackupTemplate.WAIT), List.of());
        }
        Finding<String> waited = follow(waiting).outcome();
        return waited instanceof Finding.Found<String> ? Finding.found(completed) : waited;
    }

    private BackupJob follow(String name) {
        return followed.computeIfAbsent(name, absent -> new BackupJob(api, namespace, name, this::schedule));
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        return List.of(jobs(), api.pods().inNamespace(namespace).withLabel("job-name"));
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

    private boolean runs(Job job) {
        return !Jobs.ended(job)
                && !job.isMarkedForDeletion()
                && !Boolean.TRUE.equals(job.getSpec().getSuspend())
                && BackupJob.whyStuck(BackupJob.pods(api, job)).isEmpty();
    }
}
