package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** Finds out who set a field, from metadata.managedFields. */
public final class Writers {
    private Writers() {}

    /** Returns the field manager, other than dbops, that most recently wrote at or below this field path, or empty if none. */
    public static Optional<String> of(HasMetadata object, String... path) {
        return latest(object, false, path).map(ManagedFieldsEntry::getManager);
    }

    /** Names the field manager that changed this path after dbops did, or returns "another writer" if managedFields does not show who. */
    public static String afterDbops(HasMetadata object, String... path) {
        String ours = latest(object, true).map(Writers::time).orElse(null);
        ManagedFieldsEntry theirs = latest(object, false, path).orElse(null);
        if (theirs == null || (ours != null && time(theirs).compareTo(ours) < 0)) {
            return "another writer";
        }
        return ours != null ? theirs.getManager() : "another writer, probably " + theirs.getManager() + ",";
    }

    private static Optional<ManagedFieldsEntry> latest(HasMetadata object, boolean byDbops, String... path) {
        return object.getMetadata().getManagedFields().stream()
                .filter(entry -> FieldSets.ours(entry) == byDbops && owns(entry, path))
                .max(Comparator.comparing(Writers::time));
    }

    /** Returns a managedFields entry's timestamp for sorting. A write through the scale subresource has none, so "9" makes it sort last. */
    private static String time(ManagedFieldsEntry entry) {
        return requireNonNullElse(entry.getTime(), "9");
    }

    /** Whether a managedFields entry includes a field at or below this path. */
    public static boolean owns(ManagedFieldsEntry entry, String... path) {
        Object fields = entry.getFieldsV1() == null ? null : entry.getFieldsV1().getAdditionalProperties();
        for (String name : path) {
            fields = fields instanceof Map<?, ?> map ? map.get("f:" + name) : null;
        }
        return fields != null;
    }
}
