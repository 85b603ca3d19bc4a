package dev.dbops.worker.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.temporal.Payloads;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;

/** The conditions of an Operation resource, for 'kubectl wait' and for the health checks of deploy tools. */
final class Conditions {
    private Conditions() {}

    /** Returns the conditions for a status. One whose value is the same as in {@code before} keeps its transition time. */
    static ArrayNode of(OperationStatus status, JsonNode before) {
        boolean ended = status.phase().ended();
        Map<String, String> values = new LinkedHashMap<>();
        values.put("Succeeded", ended ? text(status.phase() == Phase.SUCCEED) : "Unknown");
        values.put("Finished", text(ended));
        values.put("AwaitingApproval", text(status.awaitsApproval()));
        // Tools that use kstatus, such as Flux and Helm 4, know these two without any configuration.
        values.put("Reconciling", text(!ended));
        values.put("Stalled", text(ended && status.phase() != Phase.SUCCEED));

        ArrayNode conditions = Payloads.json().createArrayNode();
        values.forEach((type, value) -> conditions
                .addObject()
                .put("type", type)
                .put("status", value)
                .put("reason", status.refused() ? "Refused" : status.phase().toString())
                .put("message", type.equals("Succeeded") || value.equals("True") ? status.message() : "")
                .put("lastTransitionTime", since(type, value, before)));
        return conditions;
    }

    private static String since(String type, String value, JsonNode before) {
        return before.valueStream()
                .filter(old -> old.path("type").asText().equals(type)
                        && old.path("status").asText().equals(value))
                .map(old -> old.path("lastTransitionTime").asText())
                .findFirst()
                .orElseGet(() -> Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    }

    private static String text(boolean value) {
        return value ? "True" : "False";
    }
}
