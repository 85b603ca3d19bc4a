package dev.dbops.managementcenter.kubernetes;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.managementcenter.CenterPhase;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The resource's status. Hazelcast's CRD has only the first four fields, and drops the others. */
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

    /** In a merge patch, null removes a field. */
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
}
