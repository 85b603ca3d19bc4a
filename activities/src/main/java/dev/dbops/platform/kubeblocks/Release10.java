package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import dev.dbops.spi.Promoter;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** KubeBlocks 1.0: ComponentDefinitions, ComponentParameters, and switchover through the kbagent sidecar in each pod. */
record Release10() implements Release {
    @Override
    public String number() {
        return "1.0";
    }

    @Override
    public String apiVersion() {
        return "v1";
    }

    @Override
    public Kind settings() {
        return parameters("ComponentParameter");
    }

    @Override
    public Map<String, Constraint> constraints(
            KubernetesClient api, Definition definition, JsonNode template, Set<String> files) {
        Document source = definition.source();
        JsonNode renderer = parameters("ParamConfigRenderer").list(api, null).stream()
                .filter(each -> each.text("/spec/componentDef").equals(source.name())
                        && List.of("", source.text("/spec/serviceVersion")).contains(each.text("/spec/serviceVersion")))
                .map(each -> each.at("/spec"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        Map<String, JsonNode> rules = new HashMap<>();
        for (String name : Document.texts(renderer.path("parametersDefs"))) {
            Document found = parameters("ParametersDefinition").require(api, name);
            rules.put(found.text("/spec/fileName"), found.at("/spec"));
        }
        Map<String, Constraint> constraints = new TreeMap<>();
        for (JsonNode config : renderer.path("configs")) {
            String file = config.path("name").asText();
            String owner = config.path("templateName").asText("");
            if (files.contains(file)
                    && (owner.isEmpty() || owner.equals(template.path("name").asText()))) {
                String format = config.at("/fileFormatConfig/format").asText();
                constraints.put(file, new Constraint(format, rules.getOrDefault(file, MissingNode.getInstance())));
            }
        }
        return constraints;
    }

    private static Kind parameters(String kind) {
        return new Kind("parameters.kubeblocks.io", "v1alpha1", kind);
    }

    /** Reads the ComponentDefinition. KubeBlocks 1.0 does not mark the primary role, so the role with the highest updatePriority is assumed. */
    @Override
    public Definition definition(ClusterObject object, Document cluster, String component) {
        Document definition =
                apps("ComponentDefinition").require(object.api(), Definition.nameInUse(object, cluster, component));
        List<JsonNode> roles = definition
                .items("/spec/roles")
                .sorted(Comparator.comparingInt(Release10::priority).reversed())
                .toList();
        boolean hasPrimary = roles.size() > 1 && priority(roles.get(0)) > priority(roles.get(1));
        JsonNode action = definition.at("/spec/lifecycleActions/switchover");
        String primary = hasPrimary ? roles.get(0).path("name").asText() : null;
        boolean quorum = hasPrimary && roles.get(0).path("participatesInQuorum").asBoolean();
        Promoter switchover = action.isObject() ? new AgentSwitchover(object, action) : null;
        return Definition.ofComponent(object, definition, primary, quorum, Optional.ofNullable(switchover));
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
