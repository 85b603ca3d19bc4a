package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Returns fields to their original managers after dbops has changed them. Kubernetes makes whoever changes a field its
 * manager, and a later server-side apply by Helm or Argo CD then fails with a conflict. So the write that changes the
 * fields records their managers in an annotation, and a second write restores managedFields.
 */
public final class BorrowedFields {
    public static final String ANNOTATION = "dbops.dev/borrowed-fields";

    private BorrowedFields() {}

    /** Returns the dbops.dev/borrowed-fields value that records the current managers of the patched fields, or empty if there is nothing new. */
    public static Optional<String> note(HasMetadata object, JsonNode patch) {
        ObjectNode taken = FieldSets.named(patch);
        List<ManagedFieldsEntry> earlier = noted(object);
        List<ManagedFieldsEntry> all = add(earlier, others(object), taken);
        return all.equals(earlier)
                ? Optional.empty()
                : Optional.of(Payloads.json().valueToTree(all).toString());
    }

    /** Returns managedFields with the fields that dbops manages reassigned to their original managers, or empty if dbops manages none. */
    public static Optional<List<ManagedFieldsEntry>> givenBack(HasMetadata object) {
        return object.getMetadata().getManagedFields().stream()
                .filter(FieldSets::ours)
                .map(FieldSets::of)
                .reduce(FieldSets::union)
                .map(ours -> add(others(object), noted(object), ours));
    }

    private static List<ManagedFieldsEntry> others(HasMetadata object) {
        return object.getMetadata().getManagedFields().stream()
                .filter(entry -> !FieldSets.ours(entry))
                .toList();
    }

    /** Merges the managedFields entries in {@code more} into {@code entries}, taking only the fields that are also in {@code limit}. */
    private static List<ManagedFieldsEntry> add(
            List<ManagedFieldsEntry> entries, List<ManagedFieldsEntry> more, ObjectNode limit) {
        Map<List<String>, ManagedFieldsEntry> byManager = new LinkedHashMap<>();
        entries.forEach(entry -> byManager.put(manager(entry), entry));
        for (ManagedFieldsEntry entry : more) {
            ObjectNode fields = FieldSets.within(FieldSets.of(entry), limit);
            if (!fields.isEmpty()) {
                byManager.merge(
                        manager(entry),
                        FieldSets.with(entry, fields),
                        (present, unused) -> FieldSets.with(present, FieldSets.union(FieldSets.of(present), fields)));
            }
        }
        return List.copyOf(byManager.values());
    }

    /** Parses the dbops.dev/borrowed-fields annotation. An invalid value is ignored: the fields then end up with no manager, which blocks no deploy. */
    private static List<ManagedFieldsEntry> noted(HasMetadata object) {
        try {
            String note = Pods.annotation(object, ANNOTATION).orElse("[]");
            return requireNonNullElse(
                    Payloads.json().readerForListOf(ManagedFieldsEntry.class).readValue(note), List.of());
        } catch (JsonProcessingException unreadable) {
            return List.of();
        }
    }

    /** Returns the key that identifies a managedFields entry: manager, operation, API version and subresource (which may be null). */
    private static List<String> manager(ManagedFieldsEntry entry) {
        return Arrays.asList(entry.getManager(), entry.getOperation(), entry.getApiVersion(), entry.getSubresource());
    }
}
