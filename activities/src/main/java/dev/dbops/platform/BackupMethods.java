package dev.dbops.platform;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.BackupMethod;
import dev.dbops.spi.ManagedCluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a cluster's backup methods: those named by its dbops.dev/backup annotation, or else the one configured in its operator. */
public final class BackupMethods {
    public static final String ANNOTATION = "dbops.dev/backup";
    private static final String NONE = "none";
    private static final Pattern CRON_JOB = Pattern.compile("(?i:cronjob)/([a-z0-9][-a-z0-9.]*)");
    private static final int LONGEST_PREFIX = 40;

    private BackupMethods() {}

    /** Whether the cluster has a backup method. Makes no API call and never throws, so that a wrong annotation cannot block a switchover. */
    public static boolean exist(ManagedCluster cluster) {
        List<String> choices = choices(cluster);
        return choices.isEmpty() ? cluster.operatorBackup(null).isPresent() : !choices.equals(List.of(NONE));
    }

    public static List<BackupMethod> of(KubernetesClient api, ClusterRef ref, ManagedCluster cluster) {
        List<String> choices = choices(cluster);
        return choices.isEmpty()
                ? cluster.operatorBackup(null).stream().toList()
                : choices.stream()
                        .filter(choice -> !choice.equals(NONE))
                        .map(choice -> chosen(api, ref, cluster, choice))
                        .toList();
    }

    public static String advice(ManagedCluster cluster) {
        HasMetadata first = cluster.resources().get(0);
        return "annotate " + first.getKind() + " " + Pods.name(first) + " with " + ANNOTATION + "=cronjob/NAME"
                + cluster.backupAdvice();
    }

    /** Returns the name in an annotation's value of the form cronjob/NAME, and refuses any other value. */
    public static String cronJobIn(String annotation, String value) {
        Matcher cronJob = CRON_JOB.matcher(value.strip());
        if (!cronJob.matches()) {
            throw new Refusal("the annotation " + annotation + " is '" + value + "'; write it like cronjob/NAME");
        }
        return cronJob.group(1);
    }

    /** Returns the CronJob that an annotation names, or refuses and lists those that exist. */
    public static CronJob requireCronJob(KubernetesClient api, String namespace, String name, String annotation) {
        var cronJobs = api.batch().v1().cronjobs().inNamespace(namespace);
        CronJob found = cronJobs.withName(name).get();
        if (found == null) {
            throw new Refusal("the annotation " + annotation + " names CronJob " + name
                    + ", which does not exist; CronJobs in " + namespace + ": "
                    + Names.list(Pods.names(cronJobs.list().getItems())));
        }
        return found;
    }

    /** Returns a backup name that contains the date and fits in a label value. */
    public static String name(String prefix, String seed) {
        return prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX)).replace('.', '-') + "-"
                + LocalDate.now(ZoneOffset.UTC).format(DateTimeFormatter.BASIC_ISO_DATE) + "-"
                + Digests.sha256(prefix + seed).substring(0, 8);
    }

    private static BackupMethod chosen(KubernetesClient api, ClusterRef ref, ManagedCluster cluster, String choice) {
        Matcher cronJob = CRON_JOB.matcher(choice);
        return cronJob.matches()
                ? new CronJobBackup(api, ref.namespace(), cronJob.group(1))
                : cluster.operatorBackup(choice)
                        .orElseThrow(() -> new Refusal("the annotation " + ANNOTATION + " is '" + choice
                                + "', which names no backup; " + advice(cluster)));
    }

    private static List<String> choices(ManagedCluster cluster) {
        return cluster.resources().stream()
                .flatMap(resource -> Pods.annotation(resource, ANNOTATION).stream())
                .map(String::strip)
                .distinct()
                .toList();
    }
}
