package dev.dbops.workload;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The annotation that marks a controller's rollout as suspended while dbops replaces the pods. It holds what the next operation needs if the
 * current operation is terminated: the original update strategy, the template value to fall back to, and the value applied.
 *
 * @param strategyKey the JSON key under which the strategy is stored
 */
public record RolloutHold(String annotation, String strategyKey) {
    public static final String ANNOTATION = "dbops.dev/held-rollout";

    public boolean isOn(HasMetadata object) {
        return Pods.annotation(object, annotation).isPresent();
    }

    /** Returns the image or resources to roll back to, or null if no rollout is suspended. If someone else has changed them since, returns theirs. */
    public @Nullable TemplateValue fallback(HasMetadata object, Template present) {
        JsonNode saved = saved(object);
        if (saved.isMissingNode()) {
            return null;
        }
        TemplateValue fallback = value(object, saved.get("fallback"));
        // "applied" is the image or resources that dbops set. It is not saved by dbops 0.1.0, or for KubeBlocks.
        TemplateValue applied = saved.hasNonNull("applied") ? value(object, saved.get("applied")) : null;
        try {
            return applied == null || applied.holdsIn(present) ? fallback : fallback.readFrom(present);
        } catch (Refusal containerGone) {
            return fallback;
        }
    }

    /** Builds the held-rollout annotation's JSON. An already saved update strategy is kept, because the live strategy is then dbops' temporary one. */
    public JsonNode content(
            HasMetadata object, @Nullable Object strategy, TemplateValue fallback, @Nullable TemplateValue applied) {

        ObjectMapper json = Payloads.json();
        ObjectNode content = json.createObjectNode();
        content.set(strategyKey, isOn(object) ? saved(object).get(strategyKey) : json.valueToTree(strategy));
        content.set("fallback", json.valueToTree(fallback));
        return applied == null ? content : content.set("applied", json.valueToTree(applied));
    }

    public JsonNode savedStrategy(HasMetadata object) {
        return saved(object).path(strategyKey);
    }

    /** Parses the object's held-rollout annotation, or returns a MissingNode if the object has none. */
    public JsonNode saved(HasMetadata object) {
        JsonNode saved = Document.jsonAnnotation(object, annotation).orElse(MissingNode.getInstance());
        if (isOn(object) && !saved.hasNonNull("fallback")) {
            throw unreadable(object);
        }
        return saved;
    }

    private TemplateValue value(HasMetadata object, JsonNode json) {
        try {
            return Optional.ofNullable(Payloads.json().treeToValue(json, TemplateValue.class))
                    .orElseThrow(() -> unreadable(object));
        } catch (JsonProcessingException malformed) {
            throw unreadable(object);
        }
    }

    private Refusal unreadable(HasMetadata object) {
        return new Refusal("the annotation " + annotation + " on " + object.getKind() + " " + Pods.name(object)
                + " cannot be read; check that the update strategy is what you want, then remove the annotation");
    }
}
