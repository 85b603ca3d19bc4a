package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Document;
import dev.dbops.spi.Promoter;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a ClusterDefinition or a ComponentDefinition says of one component.
 *
 * @param primaryRole null if no single role is the primary
 * @param ports the ports of its ClusterIP Services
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
    /** The ComponentDefinition's name, or an empty string. The Component has the name that a prefix or topology resolved to. */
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
        return new Definition(
                source,
                podSpec(source.at("/spec/runtime")),
                primaryRole,
                quorum,
                source.at("/spec/roles").findValuesAsText("name"),
                ports(source.at("/spec/services")),
                switchover,
                source.at("/spec/replicasLimit"),
                new Versions.OfComponent(object, source));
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
            throw new Refusal("the component's definition has no containers");
        }
        return Payloads.json().convertValue(json, PodSpec.class);
    }

    String title() {
        return source.resource().getKind() + " " + source.name();
    }
}
