package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.format.Syntax;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * KubeBlocks' rules for a configuration file that it edits parameter by parameter.
 *
 * @param rules the spec of a ConfigConstraint or a ParametersDefinition
 */
record Constraint(String format, JsonNode rules) {
    /** Returns a config template's ConfigConstraint by file name (KubeBlocks before 1.0). It covers the files in configSpec.keys, or else all files. */
    static Map<String, Constraint> ofTemplate(
            KubernetesClient api, Kind kind, String formatField, JsonNode template, Set<String> files) {
        String name = template.at("/configSpec/constraintRef").asText("");
        if (name.isEmpty()) {
            return Map.of();
        }
        Document found = kind.require(api, name);
        List<String> listed = Document.texts(template.at("/configSpec/keys"));
        return files.stream()
                .filter(file -> listed.isEmpty() || listed.contains(file))
                .collect(Collectors.toMap(
                        file -> file, file -> new Constraint(found.text(formatField), found.at("/spec"))));
    }

    Optional<Syntax> syntax() {
        return Syntax.named(format.startsWith("props-") ? "properties" : format);
    }

    boolean forbids(String key) {
        return lists("immutableParameters", key);
    }

    boolean knows(String key) {
        JsonNode schema = rules.at("/parametersSchema/schemaInJSON/properties/spec/properties");
        return lists("staticParameters", key)
                || lists("dynamicParameters", key)
                || forbids(key)
                || schema.has(key)
                || schema.has(key.replaceAll("\\..*", ""));
    }

    private boolean lists(String list, String key) {
        return Document.texts(rules.path(list)).stream()
                .anyMatch(listed -> listed.replace('-', '_').equalsIgnoreCase(key.replace('-', '_')));
    }
}
