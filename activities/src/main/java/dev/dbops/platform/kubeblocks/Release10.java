package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** KubeBlocks 1.0: ComponentDefinitions, ComponentParameters, and switchover through the agent in each pod. */
record Release10() implements Release {
    @Override
    public String number() {
        return "1.0";
    }

    @Override
    public Kind apps(String kind) {
        return new Kind(Kind.APPS, "v1", kind);
    }

    @Override
    public Kind workload() {
        return new Kind(Kind.WORKLOADS, "v1", "InstanceSet");
    }

    @Override
    public Optional<Kind> component() {
        return Optional.of(apps("Component"));
    }

    @Override
    public Kind settings() {
        return new Kind("parameters.kubeblocks.io", "v1alpha1", "ComponentParameter");
    }

    @Override
    public Stopping stopping() {
        return new StopField();
    }

    /** No role is marked as the primary's; it is the one that is updated last. */
    @Override
    public Definition definition(ClusterObject object, Document cluster, String component) {
        Document definition =
                apps("ComponentDefinition").require(object.api(), Definition.nameInUse(object, cluster, component));
        List<JsonNode> roles = Document.items(definition.at("/spec/roles"))
                .sorted(Comparator.comparingInt(Release10::priority).reversed())
                .toList();
        boolean led = roles.size() > 1 && priority(roles.get(0)) > priority(roles.get(1));
        JsonNode action = definition.at("/spec/lifecycleActions/switchover");
        return Definition.ofComponent(
                object,
                definition,
                led ? roles.get(0).path("name").asText() : null,
                led && roles.get(0).path("participatesInQuorum").asBoolean(),
                action.isObject() ? Optional.of(new AgentSwitchover(object, action)) : Optional.empty());
    }

    private static int priority(JsonNode role) {
        return role.path("updatePriority").asInt();
    }

    @Override
    public Optional<JsonNode> holdingStrategy() {
        return Optional.of(JsonNodeFactory.instance.objectNode().put("type", "OnDelete"));
    }

    @Override
    public long generationOnWorkload(Document cluster, Document component) {
        return component.generation();
    }

    @Override
    public void markRestart(ClusterObject object, String component, String time) {
        object.edit(draft ->
                draft.component(component).withObjectProperty("annotations").put(RESTART, time));
    }
}
