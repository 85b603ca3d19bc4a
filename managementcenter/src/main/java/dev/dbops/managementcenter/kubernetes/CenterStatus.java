package dev.dbops.managementcenter.kubernetes;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.managementcenter.CenterPhase;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** A ManagementCenter's status. If Hazelcast's CRD is installed instead of dbops', the API server keeps only the first four fields. */
record CenterStatus(
        CenterPhase phase,
        @JsonPropertyDescription("Why it is not Running.") String message,
        @JsonPropertyDescription("Whether LDAP is set up.") boolean configured,
        @JsonPropertyDescription("Joined by commas.") String externalAddresses,
        long observedGeneration,
        List<Condition> conditions) {

    private static final ObjectMapper JSON = new ObjectMapper();

    static Condition readyCondition(CenterPhase phase, String message, long generation, JsonNode before) {
        String ready = phase == CenterPhase.Running ? "True" : "False";
        JsonNode previous = before.at("/conditions/0");
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        return new ConditionBuilder()
                .withType("Ready")
                .withStatus(ready)
                .withReason(phase.name())
                .withMessage(message)
                .withObservedGeneration(generation)
                .withLastTransitionTime(
                        ready.equals(previous.path("status").asText())
                                ? previous.path("lastTransitionTime").asText(now)
                                : now)
                .build();
    }

    boolean matches(JsonNode status) {
        return phase.name().equals(status.path("phase").asText())
                && message.equals(status.path("message").asText())
                && configured == status.path("configured").asBoolean()
                && externalAddresses.equals(status.path("externalAddresses").asText())
                && observedGeneration == status.path("observedGeneration").asLong(observedGeneration);
    }

    /** Returns the status as a JSON merge patch. Empty fields are set to null, which removes them. */
    ObjectNode asPatch() {
        ObjectNode patch = JSON.valueToTree(this);
        if (message.isEmpty()) {
            patch.putNull("message");
        }
        if (externalAddresses.isEmpty()) {
            patch.putNull("externalAddresses");
        }
        return patch;
    }

    /** Computes the external addresses from the live objects, not from the spec. */
    static String addressesOf(OwnedObjects objects) {
        JsonNode service = tree(objects, Kind.Service);
        JsonNode rule = tree(objects, Kind.Ingress).at("/spec/rules/0");
        JsonNode route = tree(objects, Kind.Route);
        // The Ingress's path is Management Center's context path, so the Service and Route addresses need it too.
        String path = rule.at("/http/paths/0/path").asText().replaceFirst("^/$", "");
        List<String> addresses = new ArrayList<>();
        if (service.at("/spec/type").asText().equals("LoadBalancer")) {
            for (JsonNode entry : service.at("/status/loadBalancer/ingress")) {
                String host = entry.path("ip").asText(entry.path("hostname").asText());
                service.at("/spec/ports")
                        .forEach(port -> add(addresses, host, port.path("port").asInt(), path));
            }
        }
        add(addresses, rule.path("host").asText(), 80, path);
        String assignedHost = route.at("/status/ingress/0/host").asText();
        add(addresses, route.at("/spec/host").asText(assignedHost), 80, path);
        return String.join(",", addresses);
    }

    private static void add(List<String> addresses, String host, int port, String path) {
        if (!host.isEmpty()) {
            addresses.add((host.contains(":") ? "[" + host + "]" : host) + ":" + port + path);
        }
    }

    private static JsonNode tree(OwnedObjects objects, Kind kind) {
        return objects.ours(kind, JsonNode.class).orElse(MissingNode.getInstance());
    }
}
