package dev.dbops.temporal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.regex.Pattern;

/** Converts the cluster state that dbops 0.1.0 and 0.2.0 stored in Temporal workflow histories to the current JSON format. */
final class OldSnapshots {
    private static final Map<String, String> LIMITATIONS = Map.of(
            "volatileData", "VOLATILE_DATA", "handoverObstacle", "NO_HANDOVER", "restartObstacle", "NO_SPARE_MEMBER");
    private static final Pattern OLD_FIELD =
            Pattern.compile("\"(lagBytes|operatorTraits|" + String.join("|", LIMITATIONS.keySet()) + ")\"\\s*:");

    private OldSnapshots() {}

    static boolean mayBeIn(String json) {
        return OLD_FIELD.matcher(json).find();
    }

    static JsonNode migrate(JsonNode node) {
        node.forEach(OldSnapshots::migrate);
        if (node instanceof ObjectNode object) {
            object.path("operatorTraits")
                    .forEach(trait -> object.withArrayProperty("traits").add(trait));
            LIMITATIONS.forEach((field, kind) -> {
                if (object.has("topology") && object.hasNonNull(field)) {
                    object.withObjectProperty("limitations").set(kind, object.get(field));
                }
            });
            if (object.path("lagBytes").isNumber() && !object.hasNonNull("lag")) {
                object.putObject("lag").put("unit", "BYTES").set("amount", object.get("lagBytes"));
            }
        }
        return node;
    }
}
