package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Pending;
import dev.dbops.configuration.FileRef;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The resource from which KubeBlocks renders a component's ConfigMaps: a Configuration, or in KubeBlocks 1.0 a ComponentParameter. */
record SettingsObject(ClusterObject cluster, String component) {
    private static final String ITEMS = "/spec/configItemDetails";
    private static final String FILES = "configFileParams";
    private static final String PREFIX = "config.kubeblocks.io/";
    /** How long to ignore a MergeFailed status. Before KubeBlocks 1.0 there is no observedGeneration, so the failure may be an earlier change's. */
    private static final Duration STALE_FOR = Duration.ofSeconds(5);

    Document read() {
        Kind kind = cluster.release().settings();
        return cluster.find(kind, component)
                .orElseThrow(() -> new Refusal(component + " has no " + kind.name()
                        + ", so KubeBlocks does not manage its settings, and dbops cannot change them"));
    }

    Resource<GenericKubernetesResource> resource() {
        return cluster.resourceOf(cluster.release().settings(), component);
    }

    List<JsonNode> templates() {
        return read().at(ITEMS).valueStream().toList();
    }

    String configMapOf(JsonNode template) {
        return cluster.nameOf(component) + "-" + template.path("name").asText();
    }

    ConfigMap configMap(String name) {
        return Lookup.find(cluster.api().configMaps(), cluster.ref().namespace(), name)
                .orElseThrow(() -> new IllegalStateException("KubeBlocks has not rendered ConfigMap " + name));
    }

    /** Returns the file's configFileParams entry, which may hold the file's whole content, single parameters, both or neither. */
    ObjectNode entry(FileRef file) {
        JsonNode entry = template(read().at(ITEMS), file).path(FILES).path(file.name());
        return entry instanceof ObjectNode object ? object : JsonNodeFactory.instance.objectNode();
    }

    /** Writes the files' configFileParams entries in one patch, so that pods restart only once, and waits for KubeBlocks to render the ConfigMaps. */
    void request(Map<FileRef, ObjectNode> entries) {
        Patch.merge(resource(), (current, patch) -> {
            JsonNode before = Document.of(current).at(ITEMS);
            JsonNode items = before.deepCopy();
            entries.forEach((file, entry) -> put(template(items, file), file.name(), entry));
            if (!items.equals(before)) {
                patch.at("/spec").set("configItemDetails", items);
            }
        });
        Duration requested = Heartbeat.spent();
        cluster.waitFor("KubeBlocks to render the settings", resource()).until(() -> {
            Document settings = read();
            for (FileRef file : entries.keySet()) {
                if (!rendered(settings, file)) {
                    JsonNode status = status(settings, file);
                    if (status.path("phase").asText().equals("MergeFailed")
                            && (settings.observed()
                                    || Heartbeat.spent().minus(requested).compareTo(STALE_FOR) > 0)) {
                        throw new PermanentFailure("KubeBlocks rejects the change to " + file + ": "
                                + Redactor.line(status.path("message").asText()) + wholeMessage());
                    }
                    return Finding.notYet(file + " has not changed yet");
                }
            }
            return Finding.found(true);
        });
    }

    /** Returns a hint on where to read KubeBlocks' full error message. dbops does not quote that message, since it may contain a secret value. */
    private String wholeMessage() {
        Document settings = read();
        return "; the full message is in the status of " + settings.resource().getKind() + " " + settings.name();
    }

    /** Returns what KubeBlocks still has to do to apply the configuration file, or empty when done. Fails if KubeBlocks has given up. */
    Optional<Pending> unfinished(FileRef file) {
        Document settings = read();
        JsonNode status = status(settings, file);
        String phase = status.path("phase").asText();
        String revision = status.path("updateRevision").asText();
        String detail = Redactor.line(status.at("/reconcileDetail/errMessage").asText(""));
        String applying = status.at("/reconcileDetail/currentRevision").asText(revision);
        if (!rendered(settings, file)
                || !applying.equals(revision)
                || !Pods.annotation(configMap(file.configMap()), PREFIX + "configuration-revision")
                        .orElse(revision)
                        .equals(revision)) {
            return Pending.of("KubeBlocks has not begun to apply " + file);
        } else if (phase.equals("FailedAndPause")) {
            throw new PermanentFailure("KubeBlocks could not apply " + file + ": " + detail + wholeMessage());
        }
        String report = "KubeBlocks reports " + file + " as " + phase + (detail.isEmpty() ? "" : " (" + detail + ")");
        return phase.equals("Finished") ? Optional.empty() : Pending.of(report);
    }

    /** Whether the ConfigMap holds what KubeBlocks last applied, so that KubeBlocks will neither reload nor restart. */
    boolean countsAsApplied(FileRef file) {
        ConfigMap map = configMap(file.configMap());
        return Document.jsonAnnotation(map, PREFIX + "last-applied-configuration")
                .equals(Optional.of(Payloads.json().valueToTree(map.getData())));
    }

    private boolean rendered(Document settings, FileRef file) {
        JsonNode wanted = template(settings.at(ITEMS), file).path(FILES);
        return Document.jsonAnnotation(configMap(file.configMap()), PREFIX + "config-applied-version")
                .map(applied -> requested(applied.path(FILES)).equals(requested(wanted)))
                .orElseGet(() -> status(settings, file).path("updateRevision").asLong() >= settings.generation());
    }

    /** Flattens configFileParams entries into a map for comparison, because KubeBlocks omits some empty values and writes others as null. */
    private static Map<String, String> requested(JsonNode files) {
        Map<String, String> requested = new TreeMap<>();
        for (Map.Entry<String, JsonNode> file : files.properties()) {
            if (file.getValue().hasNonNull("content")) {
                requested.put(file.getKey(), file.getValue().path("content").asText());
            }
            Document.textsByKey(file.getValue().path("parameters"))
                    .forEach((key, value) -> requested.put(file.getKey() + "/" + key, value));
        }
        return requested;
    }

    private JsonNode status(Document settings, FileRef file) {
        String name = template(settings.at(ITEMS), file).path("name").asText();
        return Document.named(settings.at("/status/configurationStatus"), name);
    }

    private ObjectNode template(JsonNode items, FileRef file) {
        return items.valueStream()
                .filter(item -> configMapOf(item).equals(file.configMap()))
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseThrow(() -> new PermanentFailure("KubeBlocks no longer renders " + file
                        + ", so dbops cannot change it; check the component's configuration templates"));
    }

    private static void put(ObjectNode template, String file, ObjectNode entry) {
        ObjectNode files = template.withObjectProperty(FILES);
        if (entry.isEmpty()) {
            files.remove(file);
        } else {
            files.set(file, entry);
        }
        if (files.isEmpty()) {
            template.remove(FILES);
        }
    }
}
