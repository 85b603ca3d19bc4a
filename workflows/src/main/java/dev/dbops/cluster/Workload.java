package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The desired state of the Kubernetes object that runs a component, such as a StatefulSet or an operator's resource.
 *
 * @param title the object's kind and name, for messages
 * @param stoppedReplicas the replica count that {@code dbops stop} saved
 * @param owner the controller that would overwrite a change to the spec
 * @param managedBy Helm, Argo CD or Flux, if one of them manages the object
 * @param heldRollout while dbops has suspended the controller's rollout, the template value to roll back to
 * @param restartMark the value of the pod template annotation that dbops changes to make the controller replace the pods
 * @param pending the reason that the controller has not yet applied the spec, or null if it has
 * @param revision the update revision of a plain StatefulSet; null for any other workload
 * @param deployer the fields that {@code managedBy} owns, according to managedFields
 */
public record Workload(
        String title,
        ReplacedBy rollout,
        Set<Trait> traits,
        int replicas,

        @Nullable Integer stoppedReplicas,
        Template template,
        @Nullable String owner,
        @Nullable String managedBy,
        @Nullable TemplateValue heldRollout,
        @Nullable String restartMark,
        @Nullable String pending,
        @Nullable Pacing pacing,
        @Nullable Revision revision,
        @Nullable Deployer deployer) {

    /**
     * A StatefulSet's update revision, from which its controller creates new pods.
     *
     * @param onDelete whether the update strategy is OnDelete, so that the controller leaves existing pods alone
     */
    public record Revision(String name, boolean onDelete) {}

    /**
     * A StatefulSet's partition and minReadySeconds.
     *
     * @param pinned the members below the partition, which stay on their old revision when they restart
     */
    public record Pacing(int partition, List<String> pinned, int minReadySeconds) {}

    public List<String> pinned() {
        return pacing == null ? List.of() : pacing.pinned();
    }

    /** Who replaces the pods after the pod template changes. */
    public enum ReplacedBy {
        BY_DBOPS,
        BY_DEPLOYMENT,
        @JsonEnumDefaultValue
        BY_OPERATOR
    }

    /** Behaviours of a workload's controller or operator that affect how dbops plans an operation. */
    public enum Trait {
        /** Members start in ordinal order, each once the previous one is Ready, and stop in reverse order. */
        STOPS_IN_ORDER,
        DELETES_CLAIMS_WHEN_SCALED,
        HAS_CLAIMS_FOR_EACH_MEMBER,
        /** The controller takes all members down at once during a rollout, as with a Deployment's Recreate strategy. */
        RECREATES,
        /** An operator manages the workload. It chooses the images from a service version, and gives new members the expanded volume size. */
        OPERATED,
        /** All components of the cluster share one service version, and so must be upgraded together. */
        SHARES_VERSION,
        /** Scaling in deletes the removed member's PVCs, but stopping the cluster keeps them. */
        RETIRES_CLAIMS,
        /** The workload is a single-pod Deployment with a persistent volume, so the old pod must stop before a new pod starts. */
        EXCLUSIVE_VOLUME,
        /** The workload is a Deployment whose rollouts are paused, so a change to its template replaces no pod. */
        PAUSED,
        /** The operator is configured with an image instead of a service version, and has its own rules for valid images and resources. */
        TAKES_IMAGES,
        /** The operator replaces outdated replica pods in its own order, but can be configured not to restart the primary, so that dbops can switch over. */
        ROLLS_REPLICAS
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Returns whether the workload is a plain StatefulSet whose update strategy is RollingUpdate. */
    public boolean rollsByItself() {
        return revision != null && !revision.onDelete();
    }

    /** Refuses the operation if another controller owns the workload, and so would overwrite a change to its spec. */
    public void requireWritable() {
        if (owner != null) {
            throw new Refusal(title + " is owned by " + owner
                    + ", which would undo the change; make the change in that owner instead");
        }
    }

    /**
     * The tool, such as Helm, that deploys a Kubernetes object, and the fields that it owns according to managedFields.
     *
     * @param failsOnConflict whether the tool uses server-side apply without forcing conflicts
     * @param sets the fields that dbops may change and that this tool owns, as paths such as spec.replicas
     * @param others for each field that dbops may change and that this tool does not own, the field manager that owns it
     */
    public record Deployer(String name, boolean failsOnConflict, List<String> sets, Map<String, String> others) {
        public static final String HELM = "Helm";
    }
}
