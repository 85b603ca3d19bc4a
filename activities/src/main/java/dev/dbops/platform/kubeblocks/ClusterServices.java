package dev.dbops.platform.kubeblocks;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.Names;
import dev.dbops.expose.Exposure;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Document;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Edits a Cluster's spec.services (KubeBlocks 0.9+). Entries are named as an Expose OpsRequest would name them, so either tool can remove them. */
record ClusterServices(ClusterObject object, String component, Definition definition) implements ServiceList {
    private static final String ROLE = "roleSelector";
    private static final String NODE_PORT = "nodePort";
    private static final Pattern OWN_LABEL =
            Pattern.compile("(apps\\.)?kubeblocks\\.io/.*|app\\.kubernetes\\.io/(instance|managed-by)");
    private static final int LONGEST_NAME = 25;

    @Override
    public JsonNode holder(JsonNode clusterSpec) {
        return clusterSpec;
    }

    @Override
    public Optional<String> nameOf(JsonNode entry) {
        String name = entry.path("name").asText();
        boolean ours = name.startsWith(component + "-")
                && entry.path("serviceName").asText().equals(name)
                && entry.path("componentSelector").asText().equals(component);
        return ours ? Optional.of(name.substring(component.length() + 1)) : Optional.empty();
    }

    @Override
    public boolean holds(@Nullable String present, @Nullable String expected) {
        JsonNode wanted = Document.parse(expected);
        return (present == null || expected == null)
                ? Objects.equals(present, expected)
                : withoutAdditions(Document.parse(present), wanted).equals(wanted);
    }

    /** Strips what KubeBlocks 1.0 adds to a spec.services entry (allocated node ports, its own selector labels), so that entries can be compared. */
    private static JsonNode withoutAdditions(JsonNode present, JsonNode expected) {
        JsonNode ports = present.at("/spec/ports");
        for (int i = 0; i < ports.size(); i++) {
            if (ports.get(i) instanceof ObjectNode port
                    && !expected.at("/spec/ports/" + i).has(NODE_PORT)) {
                port.remove(NODE_PORT);
            }
        }
        if (present.at("/spec/selector") instanceof ObjectNode selector) {
            selector.properties()
                    .removeIf(label -> OWN_LABEL.matcher(label.getKey()).matches()
                            && !expected.at("/spec/selector").has(label.getKey()));
        }
        return present;
    }

    @Override
    public String draft(Exposure wanted, @Nullable String present) {
        String name = component + "-" + wanted.name();
        if (name.length() > LONGEST_NAME) {
            throw new Refusal(
                    "KubeBlocks allows " + LONGEST_NAME + " characters in a service's name, and " + name + " has more");
        } else if (present == null
                && Document.named(object.read().at("/spec/services"), name).isObject()) {
            throw new Refusal("the Cluster's spec.services already has an unrelated entry named " + name
                    + "; choose another name");
        }
        ObjectNode entry = ServiceList.copyOf(present);
        entry.put("name", name).put("serviceName", name).put("componentSelector", component);
        Document.putAll(entry, "annotations", wanted.annotations());
        if (wanted.role() != null) {
            entry.put(ROLE, requireRole(wanted.role()));
        } else if (present == null && wanted.podSelector().isEmpty() && definition.primaryRole() != null) {
            entry.put(ROLE, definition.primaryRole());
        }
        draftSpec(wanted, entry.withObjectProperty("spec"));
        return Document.sorted(entry);
    }

    private void draftSpec(Exposure wanted, ObjectNode spec) {
        spec.put("type", requireNonNullElse(wanted.type(), spec.path("type").asText("ClusterIP")));
        if (!wanted.ports().isEmpty()) {
            setPorts(spec, wanted.ports().stream().map(ClusterServices::port).toList());
        } else if (spec.path("ports").isEmpty() && definition.ports().isEmpty()) {
            throw new Refusal(definition.title() + " gives " + component
                    + " no service to take the ports from; name a port with --port");
        } else if (spec.path("ports").isEmpty()) {
            setPorts(spec, definition.ports());
        }
        if (spec.path("type").asText().equals("ClusterIP")) {
            spec.path("ports").forEach(port -> ((ObjectNode) port).remove(NODE_PORT));
        }
        if (!wanted.podSelector().isEmpty()) {
            spec.set("selector", Payloads.json().valueToTree(wanted.podSelector()));
        }
        if (!wanted.ipFamilies().isEmpty()) {
            spec.set("ipFamilies", Payloads.json().valueToTree(wanted.ipFamilies()));
        }
        if (wanted.ipFamilyPolicy() != null) {
            spec.put("ipFamilyPolicy", wanted.ipFamilyPolicy());
        }
    }

    /** Sets a Service's ports with protocol and targetPort filled in, so that server-side defaults do not make the stored entry differ from ours. */
    private static void setPorts(ObjectNode spec, List<JsonNode> ports) {
        ArrayNode list = spec.putArray("ports");
        for (JsonNode given : ports) {
            ObjectNode port = given.deepCopy();
            port.put("protocol", port.path("protocol").asText("TCP"));
            if (port.path("targetPort").asText("0").equals("0")) {
                port.set("targetPort", port.get("port"));
            }
            list.add(port);
        }
    }

    private static JsonNode port(Exposure.Port port) {
        ObjectNode json = Payloads.json().valueToTree(port);
        String target = port.targetPort();
        return target != null && target.matches("\\d{1,5}") ? json.put("targetPort", Integer.parseInt(target)) : json;
    }

    /** Refuses a role that the component does not have, because an unknown roleSelector makes KubeBlocks stop reconciling the whole Cluster. */
    private String requireRole(String role) {
        if (!definition.roles().contains(role)) {
            throw new Refusal(component + " has no role " + role + "; choose from " + Names.list(definition.roles()));
        }
        return role;
    }

    @Override
    public Service expected(String text) {
        JsonNode entry = Document.parse(text);
        ServiceSpec spec =
                Payloads.json().convertValue(ServiceList.copyOf(text).withObjectProperty("spec"), ServiceSpec.class);
        spec.setType(requireNonNullElse(spec.getType(), "ClusterIP"));
        if (entry.has(ROLE)) {
            spec.getSelector().put(KubeBlocksEngine.ROLE, entry.path(ROLE).asText());
        }
        return new ServiceBuilder()
                .withNewMetadata()
                .withAnnotations(Document.textsByKey(entry.path("annotations")))
                .endMetadata()
                .withSpec(spec)
                .build();
    }
}
