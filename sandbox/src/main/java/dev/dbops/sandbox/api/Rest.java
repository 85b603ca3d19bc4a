package dev.dbops.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** Implements the simulated API server's create, read, update, patch and delete, including UID and resourceVersion preconditions. */
public record Rest(Store store) {
    public Reply answer(Call call) {
        return switch (call.method()) {
            case "GET" ->
                call.name().isEmpty()
                        ? list(store.select(call).stream().map(store::json).toList())
                        : Reply.ok(store.json(target(call)));
            case "POST" -> create(call);
            case "PUT" -> replace(call, body(call));
            case "PATCH" -> replace(call, patched(call));
            case "DELETE" -> delete(call);
            default -> throw new Rejection(405, "MethodNotAllowed", call.toString());
        };
    }

    public HasMetadata target(Call call) {
        return store.find(call.kind().type(), call.name())
                .orElseThrow(() -> Rejection.notFound(call.kind().plural() + " \"" + call.name() + "\""));
    }

    /** Returns the object that the request names. Fails with 409 unless it meets the preconditions at this JSON pointer in the request body. */
    public HasMetadata targetAsExpected(Call call, String pointer) {
        return requireExpected(call, body(call).at(pointer));
    }

    static Reply list(List<ObjectNode> items) {
        ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
        list.putObject("metadata");
        list.putArray("items").addAll(items);
        return Reply.ok(list);
    }

    private Reply create(Call call) {
        HasMetadata object = Json.parse(call.body(), call.kind().type());
        if (store.find(call.kind().type(), Pods.name(object)).isPresent()) {
            throw new Rejection(
                    409, "AlreadyExists", call.kind().plural() + " \"" + Pods.name(object) + "\" already exists");
        }
        return save(call, object);
    }

    private Reply replace(Call call, ObjectNode wanted) {
        requireExpected(call, wanted.path("metadata"));
        JsonNode strategy = wanted.at("/spec/updateStrategy");
        if (strategy.path("type").asText().equals("OnDelete") && strategy.has("rollingUpdate")) {
            String problem = "spec.updateStrategy.rollingUpdate: only allowed for updateStrategy 'RollingUpdate'";
            throw new Rejection(422, "Invalid", problem);
        }
        return save(call, Json.convert(wanted, call.kind().type()));
    }

    private Reply save(Call call, HasMetadata object) {
        if (call.query().containsKey("dryRun")) {
            return Reply.ok(Json.tree(object));
        }
        store.save(object);
        return Reply.ok(store.json(object));
    }

    private Reply delete(Call call) {
        HasMetadata object = targetAsExpected(call, "/preconditions");
        Reply reply = Reply.ok(store.json(object));
        if (object.getFinalizers().isEmpty()) {
            store.remove(object);
        } else if (!object.isMarkedForDeletion()) {
            object.getMetadata()
                    .setDeletionTimestamp(
                            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
            store.save(object);
        }
        return reply;
    }

    private HasMetadata requireExpected(Call call, JsonNode expected) {
        HasMetadata target = target(call);
        JsonNode present = store.json(target).path("metadata");
        if (Stream.of("uid", "resourceVersion")
                .anyMatch(field ->
                        expected.hasNonNull(field) && !expected.get(field).equals(present.get(field)))) {
            throw Rejection.conflict(call);
        }
        return target;
    }

    private static ObjectNode body(Call call) {
        return call.body().isEmpty() ? Json.object() : Json.parse(call.body(), ObjectNode.class);
    }

    /** Returns the object with the request's patch applied. Supports JSON merge patch, and strategic merge patch for lists keyed by name. */
    private ObjectNode patched(Call call) {
        ObjectNode object = store.json(target(call)).deepCopy();
        boolean strategic = call.contentType().startsWith("application/strategic-merge-patch+json");
        if (!strategic && !call.contentType().startsWith("application/merge-patch+json")) {
            throw new Rejection(415, "UnsupportedMediaType", "the simulation does not support " + call.contentType());
        }
        return merge(object, body(call), strategic);
    }

    private static ObjectNode merge(ObjectNode into, JsonNode patch, boolean strategic) {
        patch.forEachEntry((key, value) -> {
            if (value.isNull()) {
                into.remove(key);
            } else if (value.isObject()) {
                ObjectNode child = into.get(key) instanceof ObjectNode present ? present : Json.object();
                into.set(key, merge(child, value, strategic));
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
