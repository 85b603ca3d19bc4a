package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import dev.dbops.spi.Promoter;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One component's description, from the KubeBlocks add-on's ClusterDefinition or ComponentDefinition.
 *
 * @param primaryRole null if no single role is the primary
 * @param ports the ports of the component's ClusterIP Services
 */
record Definition(
        Document source,
        PodSpec pod,
        @Nullable String primaryRole,
        boolean quorum,
        List<String> roles,
        List<JsonNode> ports,
        Optional<Promoter> switchover,
        JsonNode replicasLimit,
        Versions versions) {
    /** Returns the ComponentDefinition's name, or "" if none. Prefers the Component's value, since the Cluster may give only a name prefix. */
    static String nameInUse(ClusterObject object, Document cluster, String component) {
        JsonNode spec = Document.named(cluster.at(ClusterObject.SPECS), component);
        Optional<Document> resolved = object.release().component().flatMap(kind -> object.find(kind, component));
        String name = resolved.map(found -> found.text("/spec/compDef")).orElse("");
        return name.isEmpty() ? spec.path("componentDef").asText("") : name;
    }

    static Definition ofComponent(
            ClusterObject object,
            Document source,
            @Nullable String primaryRole,
            boolean quorum,
            Optional<Promoter> switchover) {
        PodSpec pod = podSpec(source.at("/spec/runtime"));
        List<String> roles = source.at("/spec/roles").findValuesAsText("name");
        List<JsonNode> ports = ports(source.at("/spec/services"));
        JsonNode limit = source.at("/spec/replicasLimit");
        Versions versions = new Versions.OfComponent(object, source);
        return new Definition(source, pod, primaryRole, quorum, roles, ports, switchover, limit, versions);
    }

    private static List<JsonNode> ports(JsonNode services) {
        Map<String, JsonNode> ports = new LinkedHashMap<>();
        services.valueStream()
                .filter(service -> service.at("/spec/type").asText("ClusterIP").equals("ClusterIP"))
                .flatMap(service -> service.at("/spec/ports").valueStream())
                .forEach(port -> ports.putIfAbsent(port.path("protocol").asText("TCP") + port.path("port"), port));
        return List.copyOf(ports.values());
    }

    static PodSpec podSpec(JsonNode json) {
        if (json.path("containers").isEmpty()) {
            throw new Refusal(
                    "the component's definition has no containers, so dbops cannot tell what it runs; check the KubeBlocks add-on");
        }
        return Payloads.json().convertValue(json, PodSpec.class);
    }

    String title() {
        return source.resource().getKind() + " " + source.name();
    }

    /**
     * Reads a component's description from a ClusterDefinition, as used by all KubeBlocks 0.7 clusters and some 0.9 ones.
     *
     * @param everyPrefix whether the switchover Job gets the primary's address under every environment variable prefix that add-ons use
     */
    static Definition ofCluster(ClusterObject object, Document cluster, String component, boolean everyPrefix) {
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
        List<String> consensusRoles = definition.path("consensusSpec").findValuesAsText("name");
        List<String> prefixes = everyPrefix
                ? JobSwitchover.EVERY_PREFIX
                : List.of(consensus ? JobSwitchover.CONSENSUS : JobSwitchover.REPLICATION);
        return new Definition(
                source,
                podSpec(definition.path("podSpec")),
                primary,
                consensus,
                workloadType.equals("Replication") ? List.of("primary", "secondary") : consensusRoles,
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

    /** Returns the ClusterVersion's overrides for the switchover Job (image and environment variables), or a MissingNode if none. */
    private static JsonNode override(ClusterObject object, Document cluster, String definitionName) {
        String name = cluster.text("/spec/clusterVersionRef");
        Kind kind = object.release().apps("ClusterVersion");
        Document version =
                name.isEmpty() ? null : kind.find(object.api(), null, name).orElse(null);
        JsonNode components = version == null ? MissingNode.getInstance() : version.at("/spec/componentVersions");
        return Document.where(components, "componentDefRef", definitionName).at("/switchoverSpec/cmdExecutorConfig");
    }
}
