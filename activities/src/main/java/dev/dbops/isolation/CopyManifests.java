package dev.dbops.isolation;

import com.google.common.collect.Iterables;
import dev.dbops.copy.Copy;
import dev.dbops.copy.CopyActivities;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The Kubernetes objects of a copy.
 *
 * @param objects what the user carries into git, except for the Secrets. The last one starts the pods.
 * @param generated what dbops creates in place of a controller, such as a StatefulSet's PVCs
 * @param reserved objects that must not exist, because the copy would adopt them
 * @param podLabels each set of labels that a pod of the copy may come to have
 */
public record CopyManifests(
        List<HasMetadata> objects,
        List<HasMetadata> generated,
        List<HasMetadata> reserved,
        List<Map<String, String>> podLabels,
        CopyActivities.Planned planned) {

    /** Returns all the objects to create, in a safe order. */
    public List<HasMetadata> all() {
        return Stream.concat(generated.stream(), objects.stream()).toList();
    }

    /** Refuses if anything in the namespace would select the copy's pods, or if the copy would take over an existing object. */
    public void requireIsolatedIn(Namespace namespace, Copy copy) {
        for (Map<String, String> labels : podLabels) {
            namespace.claimant(labels).ifPresent(claimant -> {
                throw new Refusal("spec.selector of " + claimant.getKey() + " would match the pods of " + copy.title()
                        + ", with the labels " + labels + "; add a label of its own pods to that selector");
            });
        }
        for (HasMetadata wanted : Iterables.concat(all(), reserved)) {
            // An operator's resource is a cluster, and the caller has seen that no cluster has this name.
            boolean taken = !(wanted instanceof GenericKubernetesResource)
                    && namespace
                            .find(wanted.getClass(), Pods.name(wanted))
                            .filter(found -> !Pods.hasLabel(found, Copy.LABEL, copy.id()))
                            .isPresent();
            if (taken) {
                throw new Refusal(Namespace.title(wanted) + " already exists, and " + copy.title()
                        + " would use it; choose another name with --to");
            }
        }
    }

    @Override
    public String toString() {
        return planned.toString(); // the objects may hold secrets
    }
}
