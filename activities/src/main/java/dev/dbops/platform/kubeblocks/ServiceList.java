package dev.dbops.platform.kubeblocks;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.Pending;
import dev.dbops.expose.Exposure;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Document;
import dev.dbops.spi.ServiceStore;
import dev.dbops.undo.Change;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A list of extra Services in a KubeBlocks Cluster's spec. */
sealed interface ServiceList extends ServiceStore permits ClusterServices, ServiceList.ComponentServices {
    String FIELD = "services";

    ClusterObject object();

    String component();

    /** Returns the JSON object in the Cluster's spec that contains the "services" list. */
    JsonNode holder(JsonNode clusterSpec);

    /** Returns the short name of an entry in the "services" list, or empty if the entry belongs to another component. */
    Optional<String> nameOf(JsonNode entry);

    @Override
    default String prefix() {
        return object().nameOf(component()) + "-";
    }

    @Override
    default Map<String, String> entries() {
        Map<String, String> entries = new TreeMap<>();
        for (JsonNode entry : holder(object().read().at("/spec")).path(FIELD)) {
            nameOf(entry).ifPresent(name -> entries.put(name, Document.sorted(entry)));
        }
        return entries;
    }

    @Override
    default void write(List<Change.Services.Edit> edits) {
        object().edit(draft -> {
            draft.component(component());
            ObjectNode holder = (ObjectNode) holder(draft.spec());
            List<JsonNode> before = holder.path(FIELD).valueStream().toList();
            List<JsonNode> entries = new ArrayList<>(before);
            edits.forEach(edit -> apply(edit, entries));
            if (entries.equals(before)) {
                return;
            } else if (entries.isEmpty()) {
                holder.remove(FIELD);
            } else {
                holder.putArray(FIELD).addAll(entries);
            }
        });
    }

    @Override
    default Optional<Pending> pending() {
        Document cluster = object().read();
        return cluster.observed() ? Optional.empty() : Phases.unreconciled(cluster, "the Cluster");
    }

    private void apply(Change.Services.Edit edit, List<JsonNode> entries) {
        int at = entries.stream().map(this::nameOf).toList().indexOf(Optional.of(edit.name()));
        String present = at < 0 ? null : Document.sorted(entries.get(at));
        if (holds(present, edit.to())) {
            return;
        } else if (!holds(present, edit.from())) {
            throw new PermanentFailure("someone else has meanwhile changed the Cluster's entry for the Service "
                    + prefix() + edit.name() + "; check that entry, then try again");
        } else if (at >= 0) {
            entries.remove(at);
        }
        if (edit.to() != null) {
            entries.add(at < 0 ? entries.size() : at, Document.parse(edit.to()));
        }
    }

    static ObjectNode copyOf(@Nullable String entry) {
        return Document.parse(entry) instanceof ObjectNode present ? present : JsonNodeFactory.instance.objectNode();
    }

    /** A component's "services" list in KubeBlocks 0.7, where every Service has the add-on's ports and selects the primary. */
    record ComponentServices(ClusterObject object, String component, Definition definition) implements ServiceList {
        private static final String TYPE = "serviceType";

        @Override
        public JsonNode holder(JsonNode clusterSpec) {
            return Document.named(clusterSpec.path("componentSpecs"), component);
        }

        @Override
        public Optional<String> nameOf(JsonNode entry) {
            return Optional.of(entry.path("name").asText());
        }

        @Override
        public String draft(Exposure wanted, @Nullable String present) {
            if (definition.ports().isEmpty()) {
                throw new Refusal(definition.title() + " gives " + component
                        + " no service, so KubeBlocks would not create one; create the Service yourself");
            } else if (!wanted.ports().isEmpty()
                    || !wanted.podSelector().isEmpty()
                    || !wanted.ipFamilies().isEmpty()
                    || wanted.ipFamilyPolicy() != null
                    || (wanted.role() != null && !wanted.role().equals(definition.primaryRole()))) {
                throw new Refusal("in KubeBlocks 0.7 a service has the definition's ports and selects the primary;"
                        + " give only its type and annotations");
            }
            ObjectNode entry = ServiceList.copyOf(present).put("name", wanted.name());
            entry.put(TYPE, requireNonNullElse(wanted.type(), entry.path(TYPE).asText("ClusterIP")));
            Document.putAll(entry, "annotations", wanted.annotations());
            return Document.sorted(entry);
        }

        @Override
        public Service expected(String text) {
            JsonNode entry = Document.parse(text);
            return new ServiceBuilder()
                    .withNewMetadata()
                    .withAnnotations(Document.textsByKey(entry.path("annotations")))
                    .endMetadata()
                    .withNewSpec()
                    .withType(entry.path(TYPE).asText("ClusterIP"))
                    .endSpec()
                    .build();
        }
    }
}
