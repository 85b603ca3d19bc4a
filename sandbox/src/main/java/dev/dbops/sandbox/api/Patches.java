package dev.dbops.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** JSON merge patch, and as much of the strategic kind as lists of named things need. */
final class Patches {
    private Patches() {}

    static ObjectNode apply(ObjectNode object, ObjectNode patch, String contentType) {
        boolean strategic = contentType.startsWith("application/strategic-merge-patch+json");
        if (!strategic && !contentType.startsWith("application/merge-patch+json")) {
            throw new Rejection(415, "UnsupportedMediaType", "the simulation does not know " + contentType);
        }
        return merge(object.deepCopy(), patch, strategic);
    }

    private static ObjectNode merge(ObjectNode into, JsonNode patch, boolean strategic) {
        patch.forEachEntry((key, value) -> {
            if (value.isNull()) {
                into.remove(key);
            } else if (value.isObject()) {
                into.set(
                        key,
                        merge(into.get(key) instanceof ObjectNode present ? present : Json.object(), value, strategic));
            } else if (strategic && value.path(0).has("name") && into.get(key) instanceof ArrayNode list) {
                value.forEach(item -> merge(named(list, item.get("name")), item, true));
            } else {
                into.set(key, value);
            }
        });
        return into;
    }

    private static ObjectNode named(ArrayNode list, JsonNode name) {
        return list.valueStream()
                .filter(item -> name.equals(item.get("name")))
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseGet(list::addObject);
    }
}
