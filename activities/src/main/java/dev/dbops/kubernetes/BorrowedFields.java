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

    /** The annotation to write along with this patch, if the patch takes a field from another manager. */
    public static Optional<String> note(HasMetadata object, JsonNode patch) {
        ObjectNode taken = FieldSets.named(patch);
        List<ManagedFieldsEntry> earlier = noted(object);
        List<ManagedFieldsEntry> all = add(earlier, others(object), taken);
        return all.equals(earlier)
                ? Optional.empty()
                : Optional.of(Payloads.json().valueToTree(all).toString());
    }

    /** The managedFields with dbops's fields given back; empty if it has none. Fields taken by others since stay theirs. */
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

    /** Adds to each manager's entry its fields from {@code more}, but only those that are also in {@code limit}. */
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

    /** An unreadable annotation is ignored: the fields then have no manager, which blocks no deploy. */
    private static List<ManagedFieldsEntry> noted(HasMetadata object) {
        try {
            String note = Pods.annotation(object, ANNOTATION).orElse("[]");
            return requireNonNullElse(
                    Payloads.json().readerForListOf(ManagedFieldsEntry.class).readValue(note), List.of());
        } catch (JsonProcessingException unreadable) {
            return List.of();
        }
    }

    /** What identifies an entry's manager. The subresource may be null. */
    private static List<String> manager(ManagedFieldsEntry entry) {
        return Arrays.asList(entry.getManager(), entry.getOperation(), entry.getApiVersion(), entry.getSubresource());
    }
}
