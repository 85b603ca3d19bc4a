package dev.dbops.worker.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.User;
import dev.dbops.temporal.Payloads;
import java.util.Base64;
import java.util.function.Function;

/** The parts of an AdmissionReview's request that dbops uses. An object that is absent, as on a creation or a deletion, is empty. */
public record AdmissionRequest(
        String kind,
        String operation,
        String namespace,
        String subResource,
        User user,
        boolean dryRun,
        ObjectNode object,
        ObjectNode oldObject) {

    /** Answers an AdmissionReview. {@code rules} returns the object to store, or throws to deny the request. */
    public static ObjectNode answer(JsonNode review, Function<AdmissionRequest, ObjectNode> rules) {
        ObjectNode answer = emptyAnswer(review);
        ObjectNode response = answer.withObject("/response");
        try {
            AdmissionRequest request = of(review.path("request"));
            ArrayNode patch = patch(request.object, rules.apply(request));
            response.put("allowed", true);
            if (!patch.isEmpty()) {
                response.put("patchType", "JSONPatch")
                        .put(
                                "patch",
                                Base64.getEncoder()
                                        .encodeToString(patch.toString().getBytes(UTF_8)));
            }
        } catch (Refusal refusal) {
            deny(response, 403, "Forbidden", String.valueOf(refusal.getMessage()));
        } catch (RuntimeException failure) {
            deny(
                    response,
                    503,
                    "ServiceUnavailable",
                    "dbops could not check the request; try again: " + Faults.describe(failure));
        }
        return answer;
    }

    static ObjectNode emptyAnswer(JsonNode review) {
        ObjectNode answer = Payloads.json()
                .createObjectNode()
                .put("apiVersion", "admission.k8s.io/v1")
                .put("kind", "AdmissionReview");
        answer.putObject("response").put("uid", review.at("/request/uid").asText());
        return answer;
    }

    private static AdmissionRequest of(JsonNode request) {
        ObjectNode user = object(request.path("userInfo"));
        user.set("name", user.path("username"));
        return new AdmissionRequest(
                request.at("/kind/kind").asText(),
                request.path("operation").asText(),
                request.path("namespace").asText(),
                request.path("subResource").asText(),
                Payloads.json().convertValue(user, User.class),
                request.path("dryRun").asBoolean(),
                object(request.path("object")),
                object(request.path("oldObject")));
    }

    private static ObjectNode object(JsonNode node) {
        return node instanceof ObjectNode object ? object : Payloads.json().createObjectNode();
    }

    /** Returns a JSON patch that sets each top-level field that has changed. */
    private static ArrayNode patch(ObjectNode before, ObjectNode after) {
        ArrayNode patch = Payloads.json().createArrayNode();
        after.forEachEntry((field, value) -> {
            if (!value.equals(before.get(field))) {
                patch.addObject().put("op", "add").put("path", "/" + field).set("value", value);
            }
        });
        return patch;
    }

    static void deny(ObjectNode response, int code, String reason, String message) {
        response.put("allowed", false)
                .putObject("status")
                .put("code", code)
                .put("reason", reason)
                .put("message", message);
    }
}
