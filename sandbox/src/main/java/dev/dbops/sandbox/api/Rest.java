package dev.dbops.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.stream.Stream;

/** Create, read, update, patch and delete, with their preconditions. */
public record Rest(Store store) {
    public Reply answer(Call call) {
        return switch (call.method()) {
            case "GET" -> call.name().isEmpty() ? list(select(call)) : Reply.ok(store.json(target(call)));
            case "POST" -> create(call);
            case "PUT" -> replace(call, body(call));
            case "PATCH" -> replace(call, Patches.apply(store.json(target(call)), body(call), call.contentType()));
            case "DELETE" -> delete(call);
            default -> throw new Rejection(405, "MethodNotAllowed", call.toString());
        };
    }

    public HasMetadata target(Call call) {
        return store.find(call.kind().type(), call.name())
                .orElseThrow(() -> Rejection.notFound(call.kind().plural() + " \"" + call.name() + "\""));
    }

    /** The target, unless the UID or the version at that place in the body is no longer its own. */
    public HasMetadata targetAsExpected(Call call, String pointer) {
        return requireExpected(call, body(call).at(pointer));
    }

    List<ObjectNode> select(Call call) {
        return store.all(call.kind().type()).stream()
                .filter(call::selects)
                .map(store::json)
                .toList();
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
        if ("OnDelete".equals(wanted.at("/spec/updateStrategy/type").asText())
                && wanted.at("/spec/updateStrategy").has("rollingUpdate")) {
            throw new Rejection(
                    422,
                    "Invalid",
                    "spec.updateStrategy.rollingUpdate: only allowed for updateStrategy 'RollingUpdate'");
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
        store.remove(object);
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
}
