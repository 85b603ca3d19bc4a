package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.Pending;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.spi.ServiceStore;
import dev.dbops.undo.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A list of services somewhere in a Cluster's spec. */
sealed interface ServiceList extends ServiceStore permits ClusterServices, ComponentServices {
    String FIELD = "services";

    ClusterObject object();

    String component();

    /** The part of this spec that has the list. */
    JsonNode holder(JsonNode clusterSpec);

    /** Empty for an entry that is not one of this component's. */
    Optional<String> nameOf(JsonNode entry);

    @Override
    default String prefix() {
        return object().nameOf(component()) + "-";
    }

    @Override
    default Map<String, String> entries() {
        Map<String, String> entries = new TreeMap<>();
        Document.items(holder(object().read().at("/spec")).path(FIELD))
                .forEach(entry -> nameOf(entry).ifPresent(name -> entries.put(name, Document.sorted(entry))));
        return entries;
    }

    @Override
    default void write(List<Change.Services.Edit> edits) {
        object().edit(draft -> {
            draft.component(component());
            ObjectNode holder = (ObjectNode) holder(draft.spec());
            List<JsonNode> before = Document.items(holder.path(FIELD)).toList();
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
        return cluster.observed()
                ? Optional.empty()
                : Pending.of("KubeBlocks has not taken up the change to the Cluster" + Phases.complaint(cluster));
    }

    private void apply(Change.Services.Edit edit, List<JsonNode> entries) {
        int at = entries.stream().map(this::nameOf).toList().indexOf(Optional.of(edit.name()));
        String present = at < 0 ? null : Document.sorted(entries.get(at));
        if (holds(present, edit.to())) {
            return;
        } else if (!holds(present, edit.from())) {
            throw new PermanentFailure("someone else has meanwhile changed the entry for " + prefix() + edit.name());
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
}
