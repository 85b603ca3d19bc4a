package dev.dbops.starter.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.hash.Hashing;
import dev.dbops.operation.OperationRequest;
import dev.dbops.temporal.Payloads;

/**
 * A hash of a request, used to tell whether a manifest has changed since it was applied. The hash is stored permanently, so it
 * ignores what a later dbops release may serialise differently: the options, the order of fields, and unset fields.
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
        for (String name : ImmutableSortedSet.copyOf(node.fieldNames())) {
            JsonNode value = canonical(node.get(name));
            if (!isUnset(value)) {
                fields.set(name, value);
            }
        }
        return fields;
    }

    private static boolean isUnset(JsonNode value) {
        return value.isNull()
                || (value.isBoolean() && !value.booleanValue())
                || (value.isContainerNode() && value.isEmpty());
    }
}
