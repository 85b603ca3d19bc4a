package dev.dbops.platform;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Resources;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A custom resource read from Kubernetes, with its spec and status as a JSON tree. */
public record Document(GenericKubernetesResource resource, JsonNode json) {
    public static Document of(GenericKubernetesResource resource) {
        return new Document(resource, Payloads.json().valueToTree(resource.getAdditionalProperties()));
    }

    public static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    /** Returns the "name" field of each item in a JSON array. */
    public static List<String> names(JsonNode list) {
        return list.valueStream().map(item -> item.path("name").asText()).toList();
    }

    public static Map<String, String> textsByKey(JsonNode object) {
        Map<String, String> texts = new TreeMap<>();
        object.forEachEntry((key, value) -> texts.put(key, value.asText()));
        return texts;
    }

    /** Adds the entries to the JSON object in the parent's field. The field is not created if there are no entries. */
    public static void putAll(ObjectNode parent, String field, Map<String, String> entries) {
        entries.forEach((key, value) -> parent.withObjectProperty(field).put(key, value));
    }

    /** Returns the item of a JSON array whose "name" field has this value, or a MissingNode if none. */
    public static JsonNode named(JsonNode list, String name) {
        return where(list, "name", name);
    }

    public static JsonNode where(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(item -> item.path(field).asText().equals(value))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Parses JSON text. Returns a MissingNode if the text is null or invalid. */
    public static JsonNode parse(@Nullable String text) {
        try {
            return Payloads.json().readTree(requireNonNullElse(text, ""));
        } catch (JsonProcessingException unreadable) {
            return MissingNode.getInstance();
        }
    }

    /** Serialises with sorted keys, so that equal values give the same text. */
    public static String sorted(JsonNode json) {
        try {
            var writer = Payloads.json().writer();
            return writer.with(JsonNodeFeature.WRITE_PROPERTIES_SORTED).writeValueAsString(json);
        } catch (JsonProcessingException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Parses an annotation's value as JSON. Returns empty if the annotation is absent or invalid. */
    public static Optional<JsonNode> jsonAnnotation(HasMetadata object, String key) {
        return Pods.annotation(object, key).map(Document::parse).filter(json -> !json.isMissingNode());
    }

    public static Resources resources(JsonNode resources) {
        return new Resources(textsByKey(resources.path("requests")), textsByKey(resources.path("limits")));
    }

    public JsonNode at(String pointer) {
        return json.at(pointer);
    }

    /** Returns the items of the array at this JSON pointer, or none if the array is missing. */
    public Stream<JsonNode> items(String pointer) {
        return json.at(pointer).valueStream();
    }

    public String text(String pointer) {
        return json.at(pointer).asText("");
    }

    public String name() {
        return Pods.name(resource);
    }

    public ClusterRef ref() {
        return new ClusterRef(Pods.namespace(resource), name());
    }

    public long generation() {
        return requireNonNullElse(resource.getMetadata().getGeneration(), 0L);
    }

    /** Whether the status reflects the current spec (observedGeneration). */
    public boolean observed() {
        return at("/status/observedGeneration").asLong() >= generation();
    }
}
