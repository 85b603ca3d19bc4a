package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import dev.dbops.platform.OperatorBackup;
import dev.dbops.platform.cloudnativepg.Archiving.BackupWal;
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a CloudNativePG Backup with the settings of the Cluster's ScheduledBackup, or else with the method configured in the Cluster's spec.
 *
 * @param schedule the ScheduledBackup that the dbops.dev/backup annotation names
 */
record ClusterBackup(
        ClusterApi api, ClusterObject found, @Nullable String schedule) implements OperatorBackup {
    static final String ADVICE = " or scheduledbackup/NAME, or give it spec.backup or a backup plugin";
    private static final String CHOICE = "scheduledbackup/";
    private static final List<String> COPIED =
            List.of("cluster", "method", "pluginConfiguration", "target", "online", "onlineConfiguration");
    private static final List<String> METHODS = List.of("barmanObjectStore", "volumeSnapshot");

    /** The phases of a running Backup. "pending" is left out, because a pending Backup has not started and may never start. */
    private static final Set<String> UNDER_WAY = Set.of("started", "running", "finalizing");

    private static final Set<String> FAILED = Set.of("failed", "walArchivingFailing", "invalid backup definition");

    static Optional<BackupMethod> of(ClusterApi api, ClusterObject found, @Nullable String choice) {
        boolean has = choice == null
                ? METHODS.stream().anyMatch(found.spec().path("backup")::has)
                        || !found.spec().path("plugins").isEmpty()
                : choice.startsWith(CHOICE);
        return has
                ? Optional.of(new ClusterBackup(api, found, choice == null ? null : choice.substring(CHOICE.length())))
                : Optional.empty();
    }

    @Override
    public String title() {
        return "CloudNativePG";
    }

    @Override
    public ClusterRef cluster() {
        return api.ref();
    }

    @Override
    public KubernetesClient client() {
        return api.api();
    }

    @Override
    public Kind kind() {
        return ClusterApi.kind("Backup");
    }

    @Override
    public JsonNode spec() {
        Map<String, JsonNode> scheduled = new TreeMap<>();
        for (Document each : api.list("ScheduledBackup")) {
            scheduled.put(each.name(), each.json().withObject("/spec").retain(COPIED));
        }
        return choose(scheduled);
    }

    /** Picks the spec for a new Backup from the Cluster's ScheduledBackups, or else from its own spec. Refuses if the choice is ambiguous. */
    JsonNode choose(Map<String, JsonNode> scheduled) {
        List<JsonNode> ways = schedule != null
                ? Stream.ofNullable(scheduled.get(schedule)).toList()
                : scheduled.isEmpty()
                        ? inSpec()
                        : scheduled.values().stream().distinct().toList();
        if (ways.size() != 1) {
            throw new Refusal("cannot tell how to back " + found.title() + " up; annotate it with "
                    + BackupMethods.ANNOTATION + "=" + CHOICE
                    + "NAME, where NAME is one of its ScheduledBackups (a suspended one will do). It has "
                    + Names.list(scheduled.keySet()));
        }
        return ways.get(0);
    }

    @Override
    public void check() {
        if (needsWal(spec())) {
            new BackupWal(api.state()).requireArchiving();
        }
    }

    @Override
    public Optional<String> outage() {
        JsonNode spec = spec();
        return isCold(spec) ? outage(spec, api.pods()) : Optional.empty();
    }

    /** Describes the outage that a cold snapshot would cause, if any. CloudNativePG stops a Ready replica for it if it can, or else the primary. */
    Optional<String> outage(JsonNode spec, List<Pod> pods) {
        long replicas = pods.stream()
                .filter(pod -> Pods.ready(pod) && !Pods.name(pod).equals(found.targetPrimary()))
                .count();
        String target =
                spec.path("target").asText(found.spec().at("/backup/target").asText());
        if (replicas == 0 || target.equals("primary")) {
            return Optional.of("a cold snapshot stops " + found.targetPrimary() + ", the primary");
        }
        return replicas <= found.synchronousStandbys()
                ? Optional.of("a cold snapshot stops a standby for which commits wait (spec.postgresql.synchronous)")
                : Optional.empty();
    }

    /** Checks whether the Backup is done: completed, with its WAL archived or, for a cold snapshot, with the stopped instance Ready again. */
    @Override
    public Finding<String> outcome(String name) {
        Finding<String> outcome = OperatorBackup.super.outcome(name);
        if (!(outcome instanceof Finding.Found<String> completed)) {
            return outcome;
        }
        JsonNode backup = Document.of(backups().withName(name).require()).json();
        if (isCold(backup.path("spec"))) {
            String instance = backup.at("/status/instanceID/podName").asText();
            if (api.pods().stream().anyMatch(pod -> Pods.name(pod).equals(instance) && !Pods.ready(pod))) {
                return Finding.notYet(instance + " is not yet Ready after its cold snapshot");
            }
        } else if (needsWal(backup.path("spec"))) {
            return Finding.unless(
                    new BackupWal(api.state()).missing(completed.value(), backup.path("status")), completed.value());
        }
        return completed;
    }

    /** Returns the cold-snapshot Backup for which CloudNativePG has fenced (stopped) an instance, or empty. Any other fence must be lifted by hand. */
    Optional<String> fencing() {
        List<Document> backups = found.fenced().size() == 1 ? api.list("Backup") : List.of();
        return backups.stream()
                .filter(this::fences)
                .map(backup -> "Backup " + backup.name())
                .findFirst();
    }

    boolean fences(Document backup) {
        return runs(backup)
                && isCold(backup.at("/spec"))
                && found.fenced().equals(List.of(backup.text("/status/instanceID/podName")));
    }

    boolean isCold(JsonNode spec) {
        boolean onlineByDefault =
                found.spec().at("/backup/volumeSnapshot/online").asBoolean(true);
        return spec.path("method").asText().equals("volumeSnapshot")
                && !spec.path("online").asBoolean(onlineByDefault);
    }

    /** Whether restoring the backup needs archived WAL. A cold snapshot does not, and nor does a snapshot of a Cluster that has no WAL archive. */
    private boolean needsWal(JsonNode spec) {
        return found.mayArchive() && !isCold(spec);
    }

    @Override
    public boolean owns(Document backup) {
        return backup.text("/spec/cluster/name").equals(found.name());
    }

    @Override
    public boolean runs(Document backup) {
        return owns(backup) && UNDER_WAY.contains(backup.text("/status/phase"));
    }

    @Override
    public Optional<String> failure(JsonNode status) {
        String phase = status.path("phase").asText();
        String error = status.path("error").asText(phase) + "\n"
                + status.path("commandError").asText();
        return FAILED.contains(phase) ? Optional.of(error) : Optional.empty();
    }

    /** Returns a Backup spec for each method in the Cluster's spec. A plugin counts only if it archives WAL, as others may not take backups. */
    private List<JsonNode> inSpec() {
        List<JsonNode> specs = new ArrayList<>();
        METHODS.stream().filter(found.spec().path("backup")::has).forEach(method -> specs.add(by(method)));
        for (JsonNode plugin : found.spec().path("plugins")) {
            if (plugin.path("isWALArchiver").asBoolean()
                    && plugin.path("enabled").asBoolean(true)) {
                ObjectNode spec = by("plugin");
                spec.putObject("pluginConfiguration")
                        .put("name", plugin.path("name").asText());
                specs.add(spec);
            }
        }
        return specs;
    }

    private ObjectNode by(String method) {
        ObjectNode spec = JsonNodeFactory.instance.objectNode().put("method", method);
        spec.putObject("cluster").put("name", found.name());
        return spec;
    }
}
