package dev.dbops.managementcenter.spec;

import java.util.Map;

/**
 * The values of the dbops.dev/volume-policy annotation, which controls Management Center's PVC. It is not a spec field, so that it
 * works with Hazelcast's CRD too. Without it, the PVC is kept on deletion, and a PVC left by an earlier ManagementCenter is refused.
 */
public enum VolumePolicy {
    /** Deletes the PVC when the ManagementCenter is deleted. */
    Delete,
    /** Reuses a PVC that an earlier ManagementCenter of the same name left, including the user accounts on it. */
    Retain;

    public static final String ANNOTATION = "dbops.dev/volume-policy";

    public boolean isAskedFor(Map<String, String> annotations) {
        return name().equals(annotations.get(ANNOTATION));
    }
}
