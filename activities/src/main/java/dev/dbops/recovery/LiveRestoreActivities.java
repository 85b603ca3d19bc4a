package dev.dbops.recovery;

import dev.dbops.copy.Copy;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.isolation.CopyJob;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.Clusters;
import dev.dbops.restore.RestoreActivities;
import dev.dbops.spi.BackupMethod;
import dev.dbops.spi.Contents;
import dev.dbops.spi.Copyable;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.OperatorRecovery;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the user's Jobs against a copy, and compares the copy with its source. */
public record LiveRestoreActivities(Clusters clusters) implements RestoreActivities {
    private static final String VERIFY = "dbops.dev/verify";
    private static final String IGNORE = "dbops.dev/verify-ignore";

    @Override
    public Method findRestoreMethod(Copy copy) {
        CopySource source = CopySource.of(clusters, copy.source());
        Optional<CronJob> restore = cronJob(source, UserJob.RESTORE);
        Optional<CronJob> verify = copy.scratch() ? cronJob(source, UserJob.VERIFY) : Optional.empty();
        boolean dumped = CopySource.annotation(source.cluster(), BackupMethods.ANNOTATION)
                .filter(value -> value.strip().matches("(?i)cronjob/.*"))
                .isPresent();
        if (restore.isEmpty() && (source.cluster().recovery().isEmpty() || (dumped && copy.scratch()))) {
            throw new Refusal("dbops does not know how to load a backup of " + copy.source() + "; annotate "
                    + Namespace.title(source.cluster().resources().get(0)) + " with " + CopySource.RESTORE
                    + "=cronjob/NAME, a Job that loads one into the server at $DBOPS_TARGET_HOST");
        }
        if (restore.isPresent() || verify.isPresent()) {
            CopyJob jobs = source.jobs(copy, LiveCopyActivities.namespace(clusters, copy));
            Stream.concat(restore.stream(), verify.stream())
                    .forEach(each -> jobs.build(each, copy.name(), new CopyJob.Target(copy.name(), 0), null));
        }
        return new Method(
                restore.map(Pods::name).orElse(null), verify.map(Pods::name).orElse(null));
    }

    @Override
    public Backup findBackup(Copy copy, @Nullable String name, boolean justTaken) {
        CopySource source = CopySource.of(clusters, copy.source());
        BackupRecords records = records(copy, source.cluster());
        Optional<OperatorRecovery> recovery = source.cluster()
                .recovery()
                .filter(any -> CopySource.annotation(source.cluster(), CopySource.RESTORE)
                        .isEmpty());
        if (name == null) {
            return recovery.isPresent() ? new Backup(null, null, null) : newest(copy, source, records);
        }
        Optional<BackupRecords.Entry> record = records.find(name);
        Optional<Instant> takenAt = recovery.map(operator -> operator.takenAt(name))
                .or(() -> record.map(BackupRecords.Entry::started))
                .or(() -> startOfJob(copy, name));
        if (record.isEmpty()
                && copy.scratch()
                && source.primary(source.database().snapshot()).isEmpty()) {
            throw new Refusal("dbops has no record of what " + copy.source() + " held at the backup " + name
                    + ", and cannot ask it now, so a drill would prove nothing");
        }
        boolean chooses =
                cronJob(source, UserJob.RESTORE).map(this::readsBackupName).orElse(true);
        if (!chooses && !justTaken) {
            throw new Refusal(
                    "the restore Job does not mention DBOPS_BACKUP, so it may load another backup than " + name
                            + "; make it read that variable, or declare the variable in its env if a script in its image does");
        }
        // A Job that does not know its own name cannot have given it to the backup.
        boolean named = chooses
                && (!justTaken
                        || BackupMethods.of(clusters.api(), copy.source(), source.cluster()).stream()
                                .allMatch(BackupMethod::keepsName));
        return new Backup(named ? name : null, record.isPresent() ? name : null, named ? takenAt.orElse(null) : null);
    }

    private boolean readsBackupName(CronJob cronJob) {
        PodSpec pod = cronJob.getSpec().getJobTemplate().getSpec().getTemplate().getSpec();
        Stream<String> scripts = pod.getVolumes().stream()
                .flatMap(volume -> Stream.ofNullable(volume.getConfigMap()))
                .flatMap(mounted ->
                        Lookup.find(clusters.api().configMaps(), Pods.namespace(cronJob), mounted.getName()).stream())
                .flatMap(map -> map.getData().values().stream());
        return Stream.concat(Stream.of(pod.toString()), scripts).anyMatch(text -> text.contains("DBOPS_BACKUP"));
    }

    /** dbops' last record is of the newest backup, unless the schedule has made one since. If a Job wrote nothing, the newest is older, so its age is unknown. */
    private Backup newest(Copy copy, CopySource source, BackupRecords records) {
        Optional<Instant> scheduled = new BackupTimes(clusters.api(), copy.source(), source.cluster()).lastScheduled();
        return records.newest()
                .filter(entry -> entry.completed() != null
                        && scheduled.filter(entry.completed()::isBefore).isEmpty())
                .map(entry -> new Backup(null, entry.backup(), null))
                .orElse(new Backup(null, null, null));
    }

    private Optional<Instant> startOfJob(Copy copy, String name) {
        return name.matches("[-a-z0-9.]+")
                ? Lookup.find(clusters.api().batch().v1().jobs(), copy.namespace(), name)
                        .map(job -> Instant.parse(job.getMetadata().getCreationTimestamp()))
                : Optional.empty();
    }

    @Override
    public @Nullable String runJobOnCopy(Copy copy, UserJob kind, @Nullable String backup, Duration limit) {
        new CopyMarker(clusters.api(), copy).requireTemporary();
        String purpose = kind.name().toLowerCase(Locale.ROOT);
        JobRun run = new JobRun(
                clusters.api(),
                copy,
                copy.name() + "-" + purpose + "-" + copy.id().substring(0, 6),
                "the " + purpose + " Job");
        if (!run.exists()) {
            CopySource source = CopySource.of(clusters, copy.source());
            CronJob template = cronJob(source, kind)
                    .orElseThrow(() -> new PermanentFailure(copy.source() + " no longer names a " + purpose + " Job"));
            CopyJob.Target target = new CopyAddress(copy, new CopyStartup(clusters, copy).awaitHealthy(limit)).forJob();
            clusters.api()
                    .resource(source.jobs(copy, LiveCopyActivities.namespace(clusters, copy))
                            .build(template, run.name(), target, backup))
                    .create();
        }
        return run.await(limit).orElse(null);
    }

    @Override
    public Findings checkCopy(Copy copy, Backup backup, Duration limit) {
        new CopyMarker(clusters.api(), copy).requireTemporary();
        CopyStartup.Serving serving = new CopyStartup(clusters, copy).awaitHealthy(limit);
        Copyable engine = serving.own().engine();
        engine.detach(serving.state(), serving.primary());
        CopySource source = CopySource.of(clusters, copy.source());
        Optional<Contents> recorded = Optional.ofNullable(backup.recordedAs())
                .flatMap(records(copy, source.cluster())::find)
                .map(entry -> entry.contents().get());
        Optional<Contents> expected = recorded.isPresent() || !copy.scratch()
                ? recorded
                : Optional.of(source.contents(limit)
                        .map(Contents::earlier)
                        .orElseThrow(() -> new PermanentFailure(
                                copy.source() + " cannot be asked what it holds, so the copy was not checked")));
        Contents found = engine.contents(serving.state(), serving.primary(), expected.isPresent(), limit);

        String basis = recorded.isPresent()
                ? "what " + copy.source().name() + " held at the backup"
                : "what " + copy.source().name() + " holds now, as dbops has no record of this backup";
        List<String> ignored = CopySource.annotation(source.cluster(), IGNORE).stream()
                .flatMap(value -> Stream.of(value.split(",")))
                .map(String::strip)
                .toList();
        Optional<String> problem = expected.flatMap(
                        contents -> contents.without(ignored).missingFrom(found))
                .map(missing -> "the restored data lacks " + missing + " (compared with " + basis + ")")
                .or(() -> recorded.filter(any -> backup.name() == null)
                        .flatMap(contents -> contents.without(ignored).aheadOf(found))
                        .map(behind -> "the restored data is older than the backup " + backup.recordedAs()
                                + ", which may have written nothing: the sequences or counters of " + behind
                                + " are behind"));
        if (expected.isEmpty() && found.tables() == 0 && copy.recovery() == null) {
            problem = Optional.of("the restore Job completed, but " + copy.title() + " has no tables");
        } else if (problem.isEmpty() && copy.scratch()) {
            problem = engine.damage(serving.state(), serving.primary(), limit);
        }
        return new Findings(
                found.databases(), found.tables(), expected.isPresent() ? basis : null, problem.orElse(null));
    }

    @Override
    public void recordDrill(Copy copy) {
        new BackupTimes(clusters.api(), copy.source(), clusters.find(copy.source())).drilled(copy.name());
    }

    private BackupRecords records(Copy copy, ManagedCluster source) {
        return new BackupRecords(clusters, copy.source(), source);
    }

    private Optional<CronJob> cronJob(CopySource source, UserJob kind) {
        String annotation = kind == UserJob.RESTORE ? CopySource.RESTORE : VERIFY;
        return CopySource.annotation(source.cluster(), annotation)
                .map(value -> BackupMethods.requireCronJob(
                        clusters.api(),
                        source.database().cluster().namespace(),
                        BackupMethods.cronJobIn(annotation, value),
                        annotation));
    }
}
