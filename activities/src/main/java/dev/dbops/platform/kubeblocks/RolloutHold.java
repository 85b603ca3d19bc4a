package dev.dbops.platform.kubeblocks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import java.util.Map;
import java.util.Optional;

/** Keeps KubeBlocks from rolling a component's pods while dbops does. An annotation holds all that a repair needs. */
record RolloutHold(String component) {
    private static final String PREFIX = "held-rollout.dbops.dev/";
    private static final String STRATEGY = "instanceUpdateStrategy";

    static boolean anyOn(Document cluster) {
        Map<String, String> annotations = cluster.resource().getMetadata().getAnnotations();
        return annotations != null && annotations.keySet().stream().anyMatch(key -> key.startsWith(PREFIX));
    }

    Optional<TemplateValue> fallback(Document cluster) {
        return saved(cluster).map(hold -> {
            try {
                return requireNonNull(Payloads.json().treeToValue(hold.path("fallback"), TemplateValue.class));
            } catch (JsonProcessingException unreadable) {
                throw unreadable();
            }
        });
    }

    void take(ClusterObject.Draft draft, JsonNode holding, TemplateValue fallback) {
        ObjectNode spec = draft.component(component);
        Optional<JsonNode> earlier = saved(draft.before());
        ObjectNode hold = JsonNodeFactory.instance.objectNode();
        hold.set(STRATEGY, earlier.orElse(spec).get(STRATEGY));
        hold.set("fallback", Payloads.json().valueToTree(fallback));
        if (!earlier.equals(Optional.of(hold))) {
            draft.patch().annotate(PREFIX + component, hold.toString());
        }
        spec.set(STRATEGY, holding);
    }

    void release(ClusterObject.Draft draft, JsonNode holding) {
        saved(draft.before()).ifPresent(hold -> {
            draft.patch().annotate(PREFIX + component, null);
            ObjectNode spec = draft.component(component);
            if (!holding.equals(spec.get(STRATEGY))) {
                return; // someone has chosen anew
            } else if (hold.hasNonNull(STRATEGY)) {
                spec.set(STRATEGY, hold.get(STRATEGY));
            } else {
                spec.remove(STRATEGY);
            }
        });
    }

    private Optional<JsonNode> saved(Document cluster) {
        return Pods.annotation(cluster.resource(), PREFIX + component)
                .map(text -> cluster.jsonAnnotation(PREFIX + component)
                        .filter(hold -> hold.hasNonNull("fallback"))
                        .orElseThrow(this::unreadable));
    }

    private Refusal unreadable() {
        return new Refusal("the annotation " + PREFIX + component + " on the Cluster cannot be read; check " + STRATEGY
                + ", then remove it");
    }
}
