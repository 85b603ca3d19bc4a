package dev.dbops.starter.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.dbops.operation.OperationRequest;
import dev.dbops.temporal.Payloads;
import java.util.Map;

/**
 * Tells whether a manifest still asks for the same change. It is stored for good, so it leaves out what a later release may write
 * otherwise: the options, the order of fields, and fields that are unset.
 */
final class RequestDigest {
    private RequestDigest() {}

    static String of(OperationRequest request) {
        ObjectNode fields = Payloads.json().valueToTree(request);
        fields.remove("options");
        return Hashing.sha256()
                .hashString(request.type().workflowType() + canonical(fields), UTF_8)
                .toString();
    }

    private static JsonNode canonical(JsonNode node) {
        if (node.isArray()) {
            ArrayNode items = Payloads.json().createArrayNode();
            node.forEach(item -> items.add(canonical(item)));
            return items;
        } else if (!node.isObject()) {
            return node;
        }
        ObjectNode fields = Payloads.json().createObjectNode();
        node.properties().stream().sorted(Map.Entry.comparingByKey()).forEach(field -> {
            JsonNode value = canonical(field.getValue());
            if (!isUnset(value)) {
                fields.set(field.getKey(), value);
            }
        });
        return fields;
    }

    private static boolean isUnset(JsonNode value) {
        return value.isNull()
                || (value.isBoolean() && !value.booleanValue())
                || (value.isContainerNode() && value.isEmpty());
    }
}
