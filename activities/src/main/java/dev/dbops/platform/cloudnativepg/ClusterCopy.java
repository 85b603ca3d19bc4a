package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.copy.Copy;
import dev.dbops.copy.CopyActivities;
import dev.dbops.engine.postgres.PostgresCopy;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.isolation.CopyManifests;
import dev.dbops.isolation.CopyNetwork;
import dev.dbops.isolation.CopyTemplate;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the manifest of a Cluster in the image of another. It reads the source's archive, if at all, only to recover, and has none of its own. */
record ClusterCopy(ClusterObject source, Copy copy, Namespace namespace) {
    /** What would make the copy archive or replicate as the source does, answer to its names, or be taken for it. */
    private static final List<String> DROPPED = List.of(
            "bootstrap",
            "backup",
            "plugins",
            "replica",
            "externalClusters",
            "inheritedMetadata",
            "certificates",
            "monitoring");

    private static final List<String> OF_INITDB = List.of(
            "import",
            "postInitSQL",
            "postInitApplicationSQL",
            "postInitTemplateSQL",
            "postInitSQLRefs",
            "postInitApplicationSQLRefs",
            "postInitTemplateSQLRefs");
    private static final String ARCHIVE = "source-archive";

    /** {@code backup} is the Backup to recover from, or null to recover from the archive or not at all. */
    CopyManifests manifests(@Nullable Document backup) {
        ObjectNode spec = source.spec().deepCopy();
        spec.remove(DROPPED);
        Document.putAll(spec.withObjectProperty("inheritedMetadata"), "labels", Map.of(Copy.LABEL, copy.id()));
        Stream.of(spec.path("managed"))
                .filter(JsonNode::isObject)
                .forEach(managed -> ((ObjectNode) managed).remove("services"));
        spec.findParents("cnpg.io/cluster").stream()
                .filter(labels -> labels.path("cnpg.io/cluster").asText().equals(source.name()))
                .forEach(labels -> ((ObjectNode) labels).put("cnpg.io/cluster", copy.name()));
        spec.findValues("pvcTemplate")
                .forEach(claim ->
                        ((ObjectNode) claim).remove(List.of("volumeName", "selector", "dataSource", "dataSourceRef")));
        if (copy.image() != null) {
            spec.put("imageName", copy.image()).remove("imageCatalogRef");
        }
        if (copy.scratch()) {
            spec.put("instances", 1)
                    .put("primaryUpdateStrategy", "unsupervised")
                    .put("enablePDB", false)
                    .remove(List.of("minSyncReplicas", "maxSyncReplicas", "priorityClassName"));
            spec.withObjectProperty("postgresql").remove("synchronous");
        }
        if (copy.purpose() != Copy.Purpose.MIGRATION) {
            idle(spec);
        }
        Copy.Recovery recovery = copy.recovery();
        spec.putObject("bootstrap")
                .set(
                        recovery == null ? "initdb" : "recovery",
                        recovery == null ? initdb() : recovery(spec, recovery, backup));

        GenericKubernetesResource cluster = new GenericKubernetesResource();
        cluster.setApiVersion(ClusterApi.GROUP + "/v1");
        cluster.setKind("Cluster");
        cluster.setMetadata(CopyTemplate.metadata(copy, copy.name()));
        Pods.annotation(source.resource(), ApprovalPoint.ANNOTATION)
                .ifPresent(point -> cluster.getMetadata().setAnnotations(Map.of(ApprovalPoint.ANNOTATION, point)));
        cluster.setAdditionalProperty("spec", spec);
        List<HasMetadata> objects = new ArrayList<>(
                new CopyNetwork(namespace, copy, podLabels(source.name(), "primary")).policies(ownLabels("primary")));
        objects.add(cluster);
        int instances = spec.path("instances").asInt(1);
        return new CopyManifests(
                objects,
                List.of(),
                reserved(instances),
                List.of(ownLabels("primary"), ownLabels("replica")),
                new CopyActivities.Planned(
                        instances, Objects.requireNonNullElse(copy.image(), source.image()), notes()));
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (copy.purpose() == Copy.Purpose.RESTORE) {
            notes.add(PostgresCopy.idleNote(copy, "editing spec.postgresql.parameters turns"));
        }
        if (!copy.scratch() && source.mayArchive()) {
            notes.add(copy.title() + " has no backups or WAL archive; give it its own before you rely on it");
        }
        if (!copy.scratch() && source.spec().has("certificates")) {
            notes.add(copy.title() + " gets new certificates from the operator, not those in spec.certificates");
        }
        return notes;
    }

    /** A library's setting is added only where the library is loaded. */
    private static void idle(ObjectNode spec) {
        String libraries = spec.at("/postgresql/shared_preload_libraries").toString();
        PostgresCopy.IDLE.forEach((name, value) -> {
            if (!name.contains(".") || libraries.contains(name.substring(0, name.indexOf('.')))) {
                spec.withObject("/postgresql/parameters").put(name, value);
            }
        });
    }

    private ObjectNode initdb() {
        ObjectNode initdb = application();
        if (source.spec().at("/bootstrap/initdb") instanceof ObjectNode original) {
            initdb.setAll(original.deepCopy().remove(OF_INITDB));
        }
        return initdb;
    }

    /** The application's database, owner and Secret, however the source was bootstrapped. */
    private ObjectNode application() {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        source.spec()
                .path("bootstrap")
                .valueStream()
                .filter(JsonNode::isObject)
                .forEach(method ->
                        fields.setAll(((ObjectNode) method).deepCopy().retain("database", "owner", "secret")));
        return fields;
    }

    private ObjectNode recovery(ObjectNode spec, Copy.Recovery wanted, @Nullable Document backup) {
        ObjectNode recovery = application();
        if (backup != null && !backup.text("/spec/method").equals("plugin")) {
            recovery.putObject("backup").put("name", backup.name());
        } else {
            Optional<ObjectNode> archive = archive();
            // A drill is planned before its Backup exists.
            if (archive.isEmpty() && copy.scratch() && wanted.backup() == null) {
                recovery.putObject("backup").put("name", copy.name());
                return recovery;
            }
            recovery.put("source", ARCHIVE);
            spec.putArray("externalClusters")
                    .add(
                            archive.orElseThrow(
                                    () -> new Refusal(
                                            source.title()
                                                    + " has no WAL archive (spec.backup.barmanObjectStore or a plugin) to recover from; name one of its Backups with --backup")));
        }
        if (wanted.time() != null) {
            recovery.putObject("recoveryTarget").put("targetTime", InstanceEngine.MICROSECONDS.format(wanted.time()));
        } else if (backup != null && !backup.text("/status/backupId").isEmpty() && source.mayArchive()) {
            recovery.putObject("recoveryTarget")
                    .put("backupID", backup.text("/status/backupId"))
                    .put("targetImmediate", true);
        }
        return recovery;
    }

    /** Returns the source's archive as an external cluster, which the operator only reads. */
    private Optional<ObjectNode> archive() {
        ObjectNode external = JsonNodeFactory.instance.objectNode().put("name", ARCHIVE);
        if (source.spec().at("/backup/barmanObjectStore") instanceof ObjectNode store) {
            return Optional.of(external.set(
                    "barmanObjectStore",
                    store.deepCopy().put("serverName", store.path("serverName").asText(source.name()))));
        }
        return source.spec()
                .path("plugins")
                .valueStream()
                .filter(plugin -> plugin.path("isWALArchiver").asBoolean())
                .findFirst()
                .map(plugin -> {
                    Map<String, String> parameters = Document.textsByKey(plugin.path("parameters"));
                    parameters.putIfAbsent("serverName", source.name());
                    Document.putAll(
                            external.putObject("plugin")
                                    .put("name", plugin.path("name").asText()),
                            "parameters",
                            parameters);
                    return external;
                });
    }

    /** The operator adopts or overwrites whatever has one of the names that it gives its own objects. */
    private List<HasMetadata> reserved(int instances) {
        List<HasMetadata> reserved = new ArrayList<>();
        BiConsumer<String, HasMetadata> reserve = (suffix, object) -> {
            object.setMetadata(CopyTemplate.metadata(copy, copy.name() + suffix));
            reserved.add(object);
        };
        Stream.of("-rw", "-ro", "-r").forEach(suffix -> reserve.accept(suffix, new Service()));
        Stream.of("-ca", "-server", "-replication", "-superuser", "-app", "-pull")
                .forEach(suffix -> reserve.accept(suffix, new Secret()));
        Stream.of("", "-primary").forEach(suffix -> reserve.accept(suffix, new PodDisruptionBudget()));
        Stream.of(new ServiceAccount(), new Role(), new RoleBinding(), new Lease())
                .forEach(object -> reserve.accept("", object));
        IntStream.rangeClosed(1, instances)
                .forEach(serial -> reserve.accept("-" + serial, new PersistentVolumeClaim()));
        return reserved;
    }

    private Map<String, String> ownLabels(String role) {
        Map<String, String> labels = podLabels(copy.name(), role);
        labels.put(Copy.LABEL, copy.id());
        return labels;
    }

    /** The labels that the operator gives an instance. */
    private static Map<String, String> podLabels(String cluster, String role) {
        return new TreeMap<>(Map.of(
                "cnpg.io/cluster",
                cluster,
                "cnpg.io/podRole",
                "instance",
                "cnpg.io/instanceRole",
                role,
                "role",
                role,
                "app.kubernetes.io/name",
                "postgresql",
                "app.kubernetes.io/instance",
                cluster,
                "app.kubernetes.io/component",
                "database",
                "app.kubernetes.io/managed-by",
                "cloudnative-pg"));
    }
}
