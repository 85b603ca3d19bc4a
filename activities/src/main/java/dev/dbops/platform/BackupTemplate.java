package dev.dbops.platform;

import dev.dbops.container.Containers;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a backup CronJob's template and annotations say about its Jobs. Scripts in an image or a ConfigMap are not seen. */
record BackupTemplate(CronJob cronJob) {
    /** Names a second CronJob, whose Job ends when a backup that the first one only triggered has ended. */
    static final String WAIT = "dbops.dev/backup-wait";

    /** Set to "ignore" for a script that retries by itself, and so logs errors that it has overcome. */
    static final String LOG = "dbops.dev/backup-log";

    private static final Pattern TRIGGERS = Pattern.compile(
            "velero +(backup +create|create +backup)|kubectl +(\\S+ +){0,4}(create|apply|cnpg +backup)\\b"
                    + "|(?i:\\bbgsave\\b)|aws +rds +create-db-|gcloud +sql +backups +create.*--async|pbm +backup");
    private static final Pattern WAITS = Pattern.compile("\\bwait\\b|\\buntil\\b|\\bwhile\\b");

    /** Returns the CronJob whose Job waits for the backup. Refuses if the Job evidently needs one, and has none. */
    Optional<String> waiter() {
        String value = Pods.annotation(cronJob, WAIT).orElse("").strip();
        if (value.isEmpty()
                && TRIGGERS.matcher(text()).find()
                && !WAITS.matcher(text()).find()) {
            throw new Refusal("CronJob " + Pods.name(cronJob)
                    + " seems only to start a backup that runs elsewhere, so its Job's end proves nothing;"
                    + " make the Job wait for that backup, or annotate the CronJob with " + WAIT
                    + "=cronjob/NAME for a Job that does (or =none)");
        }
        return value.isEmpty() || value.equals("none")
                ? Optional.empty()
                : Optional.of(BackupMethods.cronJobIn(WAIT, value));
    }

    boolean checksLog() {
        return !Pods.hasAnnotation(cronJob, LOG, "ignore");
    }

    /** Whether the Job reads its own name, presumably to name the backup after it. */
    boolean readsItsName() {
        return text().contains("job-name") || text().contains("DBOPS_BACKUP");
    }

    private String text() {
        return Pods.allContainers(cronJob.getSpec()
                        .getJobTemplate()
                        .getSpec()
                        .getTemplate()
                        .getSpec())
                .stream()
                .map(container -> String.join("\n", Containers.scriptLines(Containers.commandLine(container))) + " "
                        + container.getEnv())
                .collect(Collectors.joining("\n"));
    }
}
