package dev.dbops.managementcenter.spec;

import java.util.Arrays;
import java.util.Map;

/**
 * What a resource says of the PVC that is made for it. An annotation, so that any CRD allows it. With none, the PVC is kept
 * on deletion, and one that an earlier resource left is not used.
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

    static boolean isMisspelt(Map<String, String> annotations) {
        return annotations.containsKey(ANNOTATION)
                && Arrays.stream(values()).noneMatch(policy -> policy.isAskedFor(annotations));
    }
}
