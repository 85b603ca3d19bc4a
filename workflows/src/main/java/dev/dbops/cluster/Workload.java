package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A component's desired state.
 *
 * @param title its kind and name, for messages
 * @param stoppedReplicas the size that a stop recorded
 * @param owner the controller that would overwrite a change to the spec
 * @param managedBy Helm, Argo CD or Flux, where one of them manages it
 * @param heldRollout while dbops has suspended the controller's rollout, the template value to roll back to
 * @param restartMark the template annotation that a restart changes, where the controller rolls the pods
 * @param pending why the controller has not yet applied the spec, if it has not
 * @param revision set only for a plain StatefulSet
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
     * The template revision from which the controller now creates pods.
     *
     * @param onDelete whether the controller leaves the older pods alone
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

    /** Who replaces the pods. */
    public enum ReplacedBy {
        BY_DBOPS,
        BY_DEPLOYMENT,
        @JsonEnumDefaultValue
        BY_OPERATOR
    }

    /** Facts about the controller that a plan must allow for. */
    public enum Trait {
        /** Members start in ordinal order, each once the previous one is Ready, and stop in reverse order. */
        STOPS_IN_ORDER,
        DELETES_CLAIMS_WHEN_SCALED,
        HAS_CLAIMS_FOR_EACH_MEMBER,
        /** A rollout takes every member down at once. */
        RECREATES,
        /** An operator takes the images from a service version, and gives new members the expanded volume size. */
        OPERATED,
        /** One service version holds for every component of the cluster. */
        SHARES_VERSION,
        /** Scaling in deletes the removed member's PVCs. A stop keeps them. */
        RETIRES_CLAIMS,
        /** A Deployment's one pod has a persistent volume, so no second pod may start beside it. */
        EXCLUSIVE_VOLUME,
        /** The operator takes an image and no version, and has rules of its own for images and resources. */
        TAKES_IMAGES,
        /** The operator replaces outdated replicas by itself, in its own order. It can be told to leave the primary to dbops. */
        ROLLS_REPLICAS
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether it is a plain StatefulSet whose update strategy is RollingUpdate. */
    public boolean rollsByItself() {
        return revision != null && !revision.onDelete();
    }

    /** Refuses a change to the spec that another controller would overwrite. */
    public void requireWritable() {
        if (owner != null) {
            throw new Refusal(title + " is owned by " + owner + ", which would undo the change; make it there instead");
        }
    }

    /**
     * The tool that deploys an object, such as Helm, as the object's managedFields show it.
     *
     * @param failsOnConflict whether it uses server-side apply without forcing conflicts
     * @param sets the paths that it owns, among those that operations change, such as spec.replicas
     * @param others the field managers of the remaining such paths
     */
    public record Deployer(String name, boolean failsOnConflict, List<String> sets, Map<String, String> others) {
        public static final String HELM = "Helm";
    }
}
