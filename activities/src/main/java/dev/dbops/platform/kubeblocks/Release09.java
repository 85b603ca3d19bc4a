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

/** KubeBlocks 0.9: either kind of definition, InstanceSets, and switchover by a Job. */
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
        // Definitions mark an asynchronous primary as votable too, so only the role "leader" is taken to mean a quorum.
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

    /** Here the partition is the number of pods that may be updated. */
    @Override
    public Optional<JsonNode> holdingStrategy() {
        return Optional.of(JsonNodeFactory.instance.objectNode().put("partition", 0));
    }
}
