package dev.dbops.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.FieldsV1;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntryBuilder;
import java.util.List;
import java.util.stream.Stream;

/**
 * Set operations on the trees in metadata.managedFields. A key is f:NAME for a field, k:{"name":NAME} for a list item,
 * or "." for the parent itself.
 */
public final class FieldSets {
    private FieldSets() {}

    public static boolean ours(ManagedFieldsEntry entry) {
        return Kubernetes.FIELD_MANAGER.equals(entry.getManager());
    }

    /** Returns a managedFields entry's fields as paths, such as spec.template.spec.containers[db].image. */
    public static List<String> paths(ManagedFieldsEntry entry) {
        return paths("", of(entry)).map(path -> path.substring(1)).toList();
    }

    private static Stream<String> paths(String path, JsonNode fields) {
        return fields.propertyStream()
                .filter(field -> !field.getKey().equals("."))
                .flatMap(field -> {
                    String key = field.getKey();
                    String item = key.replaceFirst("^k:\\{\"name\":\"(.*)\"}$", "[$1]");
                    String below = path + (key.startsWith("f:") ? "." + key.substring(2) : item);
                    return field.getValue().isEmpty() ? Stream.of(below) : paths(below, field.getValue());
                });
    }

    static ObjectNode of(ManagedFieldsEntry entry) {
        return entry.getFieldsV1() == null
                ? JsonNodeFactory.instance.objectNode()
                : Payloads.json().valueToTree(entry.getFieldsV1().getAdditionalProperties());
    }

    static ManagedFieldsEntry with(ManagedFieldsEntry entry, ObjectNode fields) {
        return new ManagedFieldsEntryBuilder(entry)
                .withFieldsV1(Payloads.json().convertValue(fields, FieldsV1.class))
                .build();
    }

    /** Returns the fields that a patch sets, as a tree in managedFields format. */
    static ObjectNode named(JsonNode patch) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        patch.forEachEntry((name, value) -> fields.set("f:" + name, named(value)));
        if (patch.isArray()) {
            patch.forEach(item -> fields.set(
                    "k:{\"name\":" + item.path("name") + "}", named(item).without("f:name")));
        }
        return fields;
    }

    /** Returns the intersection of two managedFields trees. A leaf in {@code other} matches everything below that path. */
    static ObjectNode within(JsonNode fields, JsonNode other) {
        ObjectNode common = JsonNodeFactory.instance.objectNode();
        fields.forEachEntry((key, below) -> {
            if (other.has(key)) {
                JsonNode kept = other.get(key).isEmpty() ? below : within(below, other.get(key));
                if (!kept.isEmpty() || other.get(key).isEmpty()) {
                    common.set(key, kept);
                }
            }
        });
        return common;
    }

    static ObjectNode union(JsonNode one, JsonNode other) {
        ObjectNode all = JsonNodeFactory.instance.objectNode();
        one.forEachEntry(all::set);
        other.forEachEntry((key, below) -> all.set(key, union(one.path(key), below)));
        return all;
    }
}
