package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.OperatorBackup;
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Backup like those of the Cluster's ScheduledBackup, else by the way that its spec has.
 *
 * @param schedule the ScheduledBackup that the annotation names
 */
record ClusterBackup(
        ClusterApi api, ClusterObject found, @Nullable String schedule) implements OperatorBackup {
    static final String ADVICE = " or scheduledbackup/NAME, or give it spec.backup or a backup plugin";
    private static final String CHOICE = "scheduledbackup/";
    private static final List<String> COPIED =
            List.of("cluster", "method", "pluginConfiguration", "target", "online", "onlineConfiguration");
    private static final List<String> METHODS = List.of("barmanObjectStore", "volumeSnapshot");

    /** Not "pending", which has not begun, and may stay so for ever. */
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
    public String apiVersion() {
        return Kind.GROUP + "/v1";
    }

    @Override
    public NonNamespaceOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            backups() {
        return Kind.BACKUP.in(api.api()).inNamespace(cluster().namespace());
    }

    @Override
    public JsonNode spec() {
        Map<String, JsonNode> scheduled = new TreeMap<>();
        for (GenericKubernetesResource each : Kind.SCHEDULED_BACKUP
                .in(api.api())
                .inNamespace(cluster().namespace())
                .list()
                .getItems()) {
            if (isOurs(Kind.json(each))) {
                scheduled.put(
                        Pods.name(each), Kind.json(each).withObject("/spec").retain(COPIED));
            }
        }
        return choose(scheduled);
    }

    /** From the specs of the Backups that the Cluster's ScheduledBackups make, by name. */
    JsonNode choose(Map<String, JsonNode> scheduled) {
        List<JsonNode> ways = schedule != null
                ? Stream.ofNullable(scheduled.get(schedule)).toList()
                : scheduled.isEmpty()
                        ? inSpec()
                        : scheduled.values().stream().distinct().toList();
        if (ways.size() != 1) {
            throw new Refusal("cannot tell how to back " + found.title() + " up; annotate it with "
                    + BackupMethods.ANNOTATION + "=" + CHOICE
                    + "NAME, for a ScheduledBackup, which may be suspended. It has " + Names.list(scheduled.keySet()));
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

    /** The operator takes a Ready replica, unless it is told otherwise or there is none. */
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

    /** A completed Backup is done once it can be restored, and once an instance that was stopped for it is back. */
    @Override
    public Finding<String> outcome(String name) {
        Finding<String> outcome = OperatorBackup.super.outcome(name);
        if (!(outcome instanceof Finding.Found<String> completed)) {
            return outcome;
        }
        JsonNode backup = Kind.json(backups().withName(name).require());
        Optional<String> pending = Optional.empty();
        if (isCold(backup.path("spec"))) {
            String instance = backup.at("/status/instanceID/podName").asText();
            pending = api.pods().stream()
                    .filter(pod -> Pods.name(pod).equals(instance) && !Pods.ready(pod))
                    .map(pod -> instance + " is not yet Ready after its cold snapshot")
                    .findFirst();
        } else if (needsWal(backup.path("spec"))) {
            pending = new BackupWal(api.state()).missing(completed.value(), backup.path("status"));
        }
        return Finding.unless(pending.map(Pending::new), completed.value());
    }

    /** The Backup for which the Cluster's one fenced instance is fenced. Any other fence is somebody's own, and may stay. */
    Optional<String> fencing() {
        return found.fenced().size() != 1
                ? Optional.empty()
                : backups().list().getItems().stream()
                        .filter(this::fences)
                        .map(backup -> "Backup " + Pods.name(backup))
                        .findFirst();
    }

    boolean fences(GenericKubernetesResource backup) {
        JsonNode json = Kind.json(backup);
        return runs(backup, json)
                && isCold(json.path("spec"))
                && found.fenced()
                        .equals(List.of(json.at("/status/instanceID/podName").asText()));
    }

    boolean isCold(JsonNode spec) {
        return spec.path("method").asText().equals("volumeSnapshot")
                && !spec.path("online")
                        .asBoolean(
                                found.spec().at("/backup/volumeSnapshot/online").asBoolean(true));
    }

    /** With no archive, an online snapshot has its WAL on its own volumes. */
    private boolean needsWal(JsonNode spec) {
        return found.mayArchive() && !isCold(spec);
    }

    @Override
    public boolean runs(GenericKubernetesResource backup, JsonNode json) {
        return isOurs(json) && UNDER_WAY.contains(json.at("/status/phase").asText());
    }

    @Override
    public Optional<String> failure(JsonNode status) {
        return Optional.of(status.path("phase").asText())
                .filter(FAILED::contains)
                .map(phase -> status.path("error").asText(phase) + "\n"
                        + status.path("commandError").asText());
    }

    /** A plugin that archives the log is one that backs up. Of any other, only a ScheduledBackup can say so. */
    private List<JsonNode> inSpec() {
        Stream<ObjectNode> plugins = found.spec()
                .path("plugins")
                .valueStream()
                .filter(plugin -> plugin.path("isWALArchiver").asBoolean()
                        && plugin.path("enabled").asBoolean(true))
                .map(plugin -> {
                    ObjectNode spec = by("plugin");
                    spec.putObject("pluginConfiguration")
                            .put("name", plugin.path("name").asText());
                    return spec;
                });
        return Stream.<JsonNode>concat(
                        METHODS.stream()
                                .filter(found.spec().path("backup")::has)
                                .map(this::by),
                        plugins)
                .toList();
    }

    private ObjectNode by(String method) {
        ObjectNode spec = JsonNodeFactory.instance.objectNode().put("method", method);
        spec.putObject("cluster").put("name", found.name());
        return spec;
    }

    private boolean isOurs(JsonNode object) {
        return object.at("/spec/cluster/name").asText().equals(found.name());
    }
}
