package dev.dbops.sandbox;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.operation.OperationStatus;
import dev.dbops.temporal.Payloads;

/** What a command printed, and its exit code. */
public record Outcome(int exit, String out, String err) {
    /** Parses standard output as JSON, and fails if anything follows the first document. */
    public JsonNode json() {
        try {
            return Payloads.json()
                    .reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(out);
        } catch (JsonProcessingException notJson) {
            throw new IllegalStateException("not one JSON document: " + this, notJson);
        }
    }

    /** Parses standard output as the operation status that -o json prints. */
    public OperationStatus status() {
        return Payloads.json().convertValue(json(), OperationStatus.class);
    }
}
