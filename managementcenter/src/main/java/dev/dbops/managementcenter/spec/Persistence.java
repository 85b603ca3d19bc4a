package dev.dbops.managementcenter.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

public record Persistence(
        @JsonProperty(defaultValue = "true") Boolean enabled,
        @JsonProperty(defaultValue = "10Gi") Amount size,

        @JsonPropertyDescription("If absent, the default class; if empty, no class.") @Nullable
        String storageClass,

        @JsonPropertyDescription("An existing PVC, which is never deleted. size and storageClass are then ignored.")
        String existingVolumeClaimName) {

    public static final Persistence DEFAULT = new Persistence(true, new Amount("10Gi"), null, "");

    public Persistence {
        enabled = requireNonNullElse(enabled, true);
        size = requireNonNullElse(size, new Amount("10Gi"));
        existingVolumeClaimName = requireNonNullElse(existingVolumeClaimName, "");
    }

    public boolean makesClaim() {
        return enabled && existingVolumeClaimName.isEmpty();
    }

    /** Returns an error for each persistence setting that differs from {@code before}, because they cannot change once the volume exists. */
    public List<String> changesFrom(Persistence before) {
        List<String> changes = new ArrayList<>();
        if (!enabled.equals(before.enabled)) {
            changes.add(changed("enabled", before.enabled, enabled));
        } else if (enabled && !existingVolumeClaimName.equals(before.existingVolumeClaimName)) {
            changes.add(changed("existingVolumeClaimName", before.existingVolumeClaimName, existingVolumeClaimName));
        } else if (makesClaim()) {
            if (size.value().compareTo(before.size.value()) != 0) {
                changes.add(changed("size", before.size.text(), size.text()));
            }
            if (!Objects.equals(storageClass, before.storageClass)) {
                changes.add(changed("storageClass", before.storageClass, storageClass));
            }
        }
        return changes;
    }

    private static String changed(String field, @Nullable Object from, @Nullable Object to) {
        return "spec.persistence.%s: cannot change from '%s' to '%s' (restore the old value, or delete and recreate the resource)"
                .formatted(field, Objects.toString(from, "(unset)"), Objects.toString(to, "(unset)"));
    }
}
