package dev.dbops.managementcenter.spec;

import java.util.Map;

/**
 * What happens to the PVC that dbops creates. It is an annotation, so that it also works with Hazelcast's CRD. By default
 * the PVC is kept on deletion, and a PVC left by an earlier resource is refused.
 */
public enum VolumePolicy {
    /** Deletes the PVC with the resource. */
    Delete,
    /** Uses a PVC that an earlier resource left, with its logins. */
    Retain;

    public static final String ANNOTATION = "dbops.dev/volume-policy";

    public boolean isAskedFor(Map<String, String> annotations) {
        return name().equals(annotations.get(ANNOTATION));
    }
}
