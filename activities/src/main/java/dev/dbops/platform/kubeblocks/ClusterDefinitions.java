package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Document;
import dev.dbops.spi.Promoter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a component that a ClusterDefinition and a ClusterVersion describe: all in 0.7, and some in 0.9. */
final class ClusterDefinitions {
    private ClusterDefinitions() {}

    /** @param everyPrefix whether the switchover Job gets the primary's variables under each of their names */
    static Definition read(ClusterObject object, Document cluster, String component, boolean everyPrefix) {
        Document source = object.release()
                .apps("ClusterDefinition")
                .require(object.api(), cluster.text("/spec/clusterDefinitionRef"));
        String name = Document.named(cluster.at(ClusterObject.SPECS), component)
                .path("componentDefRef")
                .asText();
        JsonNode definition = Document.named(source.at("/spec/componentDefs"), name);
        if (definition.isMissingNode()) {
            throw new Refusal("ClusterDefinition " + source.name() + " has no component '" + name + "', which "
                    + component + " needs");
        }
        String workloadType = definition.path("workloadType").asText();
        boolean consensus = workloadType.equals("Consensus");
        String primary =
                switch (workloadType) {
                    case "Consensus" ->
                        definition.at("/consensusSpec/leader/name").asText("leader");
                    case "Replication" -> "primary";
                    default -> null;
                };
        List<String> prefixes = everyPrefix
                ? JobSwitchover.EVERY_PREFIX
                : List.of(consensus ? JobSwitchover.CONSENSUS : JobSwitchover.REPLICATION);
        return new Definition(
                source,
                Definition.podSpec(definition.path("podSpec")),
                primary,
                consensus,
                workloadType.equals("Replication")
                        ? List.of("primary", "secondary")
                        : definition.path("consensusSpec").findValuesAsText("name"),
                definition.at("/service/ports").valueStream().toList(),
                Stream.of("withCandidate", "withoutCandidate")
                        .map(definition.path("switchoverSpec")::path)
                        .filter(JsonNode::isObject)
                        .findFirst()
                        .map(action -> job(action, definition, override(object, cluster, name), prefixes)),
                MissingNode.getInstance(),
                new Versions.OfCluster(object, source.name()));
    }

    private static Promoter job(JsonNode action, JsonNode definition, JsonNode override, List<String> prefixes) {
        JsonNode executor = action.path("cmdExecutorConfig");
        List<JsonNode> env = new ArrayList<>();
        executor.path("env").forEach(env::add);
        override.path("env").forEach(env::add);
        List<String> volumes =
                JobSwitchover.scriptVolumes(action.path("scriptSpecSelectors"), definition.path("scriptSpecs"));
        String image = override.path("image").asText(executor.path("image").asText());
        return new JobSwitchover(image, executor, env, volumes, prefixes);
    }

    /** A ClusterVersion may give the Job another image and more variables. */
    private static JsonNode override(ClusterObject object, Document cluster, String definitionName) {
        return Optional.of(cluster.text("/spec/clusterVersionRef"))
                .filter(name -> !name.isEmpty())
                .flatMap(name -> object.release().apps("ClusterVersion").find(object.api(), null, name))
                .map(version -> Document.where(version.at("/spec/componentVersions"), "componentDefRef", definitionName)
                        .at("/switchoverSpec/cmdExecutorConfig"))
                .orElse(MissingNode.getInstance());
    }
}
