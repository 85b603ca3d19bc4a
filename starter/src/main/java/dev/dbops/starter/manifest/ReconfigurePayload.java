package dev.dbops.starter.manifest;

import dev.dbops.operation.OperationRequest;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.Policy;
import dev.dbops.reconfigure.ReconfigureRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Converts a KubeBlocks Reconfiguring OpsRequest to a single operation, so that all its components and files change together or not at all. */
final class ReconfigurePayload {
    private static final Map<String, Policy> POLICIES = Map.of(
            "simple", Policy.ROLLING,
            "rolling", Policy.ROLLING,
            "dynamicReloadBeginRestart", Policy.ROLLING,
            "parallel", Policy.PARALLEL,
            "autoReload", Policy.AUTO,
            "operatorSyncUpdate", Policy.RELOAD);

    private final List<FileChange> files = new ArrayList<>();
    private @Nullable Policy policy;

    private ReconfigurePayload() {}

    static List<OperationRequest> read(OpsSpec spec) {
        Field single = spec.get("reconfigure");
        Field payload = single.isEmpty() ? spec.get("reconfigures").required() : single;
        if (!single.isEmpty() && !spec.get("reconfigures").isEmpty()) {
            throw single.error("set either spec.reconfigure or spec.reconfigures, not both");
        }
        String changes = spec.api() == OpsApi.APPS ? "configurations" : "parameters";
        List<Field> entries =
                single.isEmpty() ? spec.entries(payload, changes) : List.of(single.only("componentName", changes));
        ReconfigurePayload reader = new ReconfigurePayload();
        for (Field entry : entries) {
            String component = spec.component(entry);
            Field listed = entry.get(changes).required();
            if (spec.api() == OpsApi.APPS) {
                listed.items().forEach(configuration -> reader.readConfiguration(component, configuration));
            } else {
                reader.readFile(component, null, null, entry);
            }
        }
        List<String> components = entries.stream().map(spec::component).toList();
        return List.of(payload.checked(() ->
                new ReconfigureRequest(spec.target(components), spec.options(), reader.files, reader.policy, null)));
    }

    private void readConfiguration(String component, Field configuration) {
        String template =
                configuration.only("name", "policy", "keys").get("name").name("template");
        Field asked = configuration.get("policy");
        if (!asked.isEmpty()) {
            Policy named = POLICIES.get(asked.text());
            if (named == null) {
                throw asked.error("unknown policy " + asked.text() + "; choose from "
                        + String.join(", ", new TreeSet<>(POLICIES.keySet())));
            } else if (policy != null && policy != named) {
                throw asked.error(
                        "differs from an earlier policy in this OpsRequest; use the same policy for every configuration");
            }
            policy = named;
        }
        for (Field file : configuration.get("keys").required().items()) {
            file.only("key", "parameters", "fileContent");
            if (file.get("parameters").isEmpty() && file.get("fileContent").isEmpty()) {
                throw file.error("set either the field 'parameters' or 'fileContent'");
            }
            readFile(component, template, file.get("key").text(), file);
        }
    }

    /** Reads the changes to one configuration file. A parameter without a value is removed from the file. */
    private void readFile(String component, @Nullable String template, @Nullable String name, Field file) {
        Map<String, String> set = new LinkedHashMap<>();
        List<String> unset = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Field parameter : file.get("parameters").items()) {
            String key = parameter.only("key", "value").get("key").text();
            if (!seen.add(key)) {
                throw parameter.error(key + " is named twice");
            }
            parameter.get("value").optionalText().ifPresentOrElse(value -> set.put(key, value), () -> unset.add(key));
        }
        String content = file.get("fileContent").textOrNull();
        files.add(file.checked(() -> new FileChange(component, template, name, set, unset, Map.of(), content)));
    }
}
