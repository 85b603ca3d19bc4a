package dev.dbops.managementcenter.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Quantities;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Checks whether a live Kubernetes object still has every field that dbops applied. The check only avoids needless writes, so
 * wrongly reporting a difference is harmless: it causes an apply that changes nothing.
 */
final class ObjectDiff {
    /** Selectors must match exactly, because an extra key in the live object changes what they select. */
    private static final Set<String> WHOLE_MAPS = Set.of("selector", "nodeSelector");

    private static final Set<String> QUANTITY_MAPS = Set.of("requests", "limits");

    private ObjectDiff() {}

    static boolean matches(JsonNode desired, JsonNode live) {
        return matches("", desired, live);
    }

    private static boolean matches(String field, JsonNode desired, JsonNode live) {
        if (desired.isArray()) {
            return desired.size() == live.size()
                    && IntStream.range(0, desired.size()).allMatch(i -> matches("", desired.get(i), live.path(i)));
        }
        if (!desired.isObject()) {
            return desired.asText().equals(live.asText());
        }
        if (WHOLE_MAPS.contains(field) && desired.size() != live.size()) {
            return false;
        }
        return desired.properties().stream()
                .allMatch(child -> matches(child.getKey(), child.getValue(), live.path(child.getKey()))
                        || (QUANTITY_MAPS.contains(field) && sameAmount(child.getValue(), live.path(child.getKey()))));
    }

    /** Compares two quantities by value, because the API server normalises them: 0.5 is stored as 500m. */
    private static boolean sameAmount(JsonNode desired, JsonNode live) {
        return live.isTextual() && Quantities.compare(desired.asText(), live.asText()) == 0;
    }
}
