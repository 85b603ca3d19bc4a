package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import dev.dbops.spi.Promoter;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** KubeBlocks 0.9: ClusterDefinitions or ComponentDefinitions, InstanceSets, and switchover by a Job. */
record Release09() implements Release {
    @Override
    public String number() {
        return "0.9";
    }

    @Override
    public Map<String, Constraint> constraints(
            KubernetesClient api, Definition definition, JsonNode template, Set<String> files) {
        Kind kind = new Kind(APPS, "v1beta1", "ConfigConstraint");
        return Constraint.ofTemplate(api, kind, "/spec/fileFormatConfig/format", template, files);
    }

    @Override
    public Definition definition(ClusterObject object, Document cluster, String component) {
        String name = Definition.nameInUse(object, cluster, component);
        if (name.isEmpty()) {
            return Definition.ofCluster(object, cluster, component, true);
        }
        Document definition = apps("ComponentDefinition").require(object.api(), name);
        List<JsonNode> writable = definition
                .items("/spec/roles")
                .filter(role -> role.path("serviceable").asBoolean()
                        && role.path("writable").asBoolean())
                .toList();
        String primary = writable.size() == 1 ? writable.get(0).path("name").asText() : null;
        // Add-ons mark an asynchronous primary as "votable" too, so assume a quorum-based database only if the role is
        // also named "leader".
        boolean quorum =
                "leader".equals(primary) && writable.get(0).path("votable").asBoolean();
        return Definition.ofComponent(object, definition, primary, quorum, switchover(definition));
    }

    private static Optional<Promoter> switchover(Document definition) {
        JsonNode actions = definition.at("/spec/lifecycleActions/switchover");
        List<String> volumes =
                JobSwitchover.scriptVolumes(actions.path("scriptSpecSelectors"), definition.at("/spec/scripts"));
        return Stream.of("withCandidate", "withoutCandidate")
                .map(actions::path)
                .filter(action -> action.has("exec"))
                .findFirst()
                .map(action -> new JobSwitchover(
                        action.path("image").asText(""),
                        action.path("exec"),
                        action.path("env").valueStream().toList(),
                        volumes,
                        JobSwitchover.EVERY_PREFIX));
    }

    /** Returns partition 0, which stops the rollout: unlike in a StatefulSet, KubeBlocks 0.9's partition is the number of pods to update. */
    @Override
    public Optional<JsonNode> holdingStrategy() {
        return Optional.of(JsonNodeFactory.instance.objectNode().put("partition", 0));
    }
}
