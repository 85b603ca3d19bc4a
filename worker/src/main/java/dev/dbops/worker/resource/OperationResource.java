package dev.dbops.worker.resource;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.Permission;
import dev.dbops.kubernetes.Digests;
import dev.dbops.operation.OperationStatus;
import dev.dbops.resource.OperationSpec;
import dev.dbops.temporal.Payloads;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An Operation resource, as JSON. */
record OperationResource(ObjectNode json) {
    /** Keeps a deleted Operation until its workflow has been cancelled and has ended. */
    static final String FINALIZER = "dbops.dev/cancel-on-delete";

    static final String APPROVE = "dbops.dev/approve";
    static final String CANCEL = "dbops.dev/cancel";
    static final String DELETED_BY = "deletedBy";
    /** The longest list in {@link #DELETED_BY}. A full list may lack the user who really deleted the Operation. */
    static final int MOST_DELETERS = 5;

    String namespace() {
        return json.at("/metadata/namespace").asText();
    }

    String name() {
        return json.at("/metadata/name").asText();
    }

    String uid() {
        return json.at("/metadata/uid").asText();
    }

    Instant createdAt() {
        return Instant.parse(json.at("/metadata/creationTimestamp").asText());
    }

    /** Returns the id of the workflow. Two namespaces may have Operations of one name, so the namespace is part of it. */
    String id() {
        return json.at("/spec/commandLine/id").asText(namespace() + "/" + name());
    }

    OperationSpec spec() {
        return OperationSpec.parse(namespace(), json.path("spec"));
    }

    Permission permissionTo(String verb) {
        return Permission.onDatabase(verb, namespace(), json.at("/spec/cluster").asText());
    }

    /** Returns a hash of the namespace and the spec, without the requester. */
    String digest() {
        ObjectNode spec = json.withObjectProperty("spec").deepCopy().without(OperationSpec.REQUESTER);
        try {
            return Digests.sha256(namespace()
                    + Payloads.json()
                            .writer()
                            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                            .writeValueAsString(spec));
        } catch (JsonProcessingException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    JsonNode requester() {
        return json.path("spec").path(OperationSpec.REQUESTER);
    }

    Optional<String> annotation(String key) {
        return Optional.ofNullable(json.at("/metadata/annotations").path(key).textValue());
    }

    /** Returns a copy without any approval or cancellation that the webhook did not stamp, or empty if there is none. */
    Optional<OperationResource> withoutUnstamped() {
        List<String> unstamped = Stream.of(APPROVE, CANCEL)
                .filter(key -> annotation(key)
                        .filter(text -> attestation(text).isEmpty())
                        .isPresent())
                .toList();
        if (unstamped.isEmpty()) {
            return Optional.empty();
        }
        ObjectNode copy = json.deepCopy();
        copy.withObject("/metadata/annotations").remove(unstamped);
        return Optional.of(new OperationResource(copy));
    }

    List<String> finalizers() {
        return json.at("/metadata/finalizers")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** Returns the fields of each owner reference by which the garbage collector looks for the owner. */
    Set<List<String>> owners() {
        return json.at("/metadata/ownerReferences")
                .valueStream()
                .map(owner -> Stream.of("apiVersion", "kind", "name", "uid")
                        .map(field -> owner.path(field).asText())
                        .toList())
                .collect(Collectors.toSet());
    }

    boolean deleted() {
        return json.path("metadata").hasNonNull("deletionTimestamp");
    }

    List<String> deletedBy() {
        return json.path("status")
                .path(DELETED_BY)
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** Returns the status, which exists once the workflow has been started or refused. */
    Optional<OperationStatus> status() {
        return json.path("status").hasNonNull("phase")
                ? Optional.of(Payloads.json().convertValue(json.get("status"), OperationStatus.class))
                : Optional.empty();
    }

    boolean ended() {
        return json.path("status").hasNonNull("finishedAt");
    }

    /** Returns a copy with this status, and with the conditions that follow from it. */
    OperationResource with(OperationStatus status) {
        ObjectNode fields = Payloads.json().valueToTree(status);
        fields.set("observedGeneration", json.at("/metadata/generation"));
        fields.set("conditions", Conditions.of(status, json.at("/status/conditions")));
        if (!deletedBy().isEmpty()) {
            fields.set(DELETED_BY, json.path("status").get(DELETED_BY));
        }
        return new OperationResource(json.deepCopy().set("status", fields));
    }

    /** Parses what the webhook stamped. Returns empty for anything else, such as text that was written while no webhook served the namespace. */
    static Optional<Attestation> attestation(String text) {
        try {
            return Optional.ofNullable(Payloads.json().readValue(text, Attestation.class));
        } catch (JsonProcessingException notStamped) {
            return Optional.empty();
        }
    }
}
