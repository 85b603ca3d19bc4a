package dev.dbops.hazard;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import com.google.common.base.Joiner;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.cluster.Workload.Deployer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Predicts whether the next deploy by Helm, Argo CD or Flux will keep, revert or conflict with a change that dbops makes. After a
 * change, dbops gives the field back to its previous owner in managedFields, except while dbops has the workload stopped.
 */
final class NextDeploy {
    static final String REPLICAS = "spec.replicas";

    private static final String STRATEGY = "spec.updateStrategy.type";
    private static final String REMEDY =
            "make the same change in the Helm values or Git manifests that it is deployed from";

    /** Kubernetes gives a field that is deleted from an applied manifest its default, so the obvious remedy would remove members. */
    private static final String FREE_REPLICAS =
            "do not delete spec.replicas from Git, which scales it to 1; first suspend syncing or have it ignore that field";

    private NextDeploy() {}

    /** Returns a hazard if an Argo CD or Flux sync would do harm during the operation, or while the cluster is stopped. Helm never syncs by itself. */
    static Optional<Hazard> duringOperation(Component component, Map<String, String> fields, boolean stops) {
        Workload workload = component.workload();
        Deployer deployer = workload.deployer();
        String tool = workload.managedBy();
        if (tool == null || tool.equals(Deployer.HELM) || fields.isEmpty()) {
            return Optional.empty();
        }
        String opening = tool + " manages " + workload.title() + ", and a sync ";
        boolean setsReplicas = deployer == null
                ? !workload.has(Workload.Trait.OPERATED)
                : deployer.sets().contains(REPLICAS);
        if (stops) {
            String message = opening + "would start it again, without the checks of dbops start";
            return setsReplicas
                    ? Optional.of(HazardCode.REVERTED_BY_OWNER.blocking(message, FREE_REPLICAS))
                    : Optional.empty();
        } else if (setsReplicas && fields.containsKey(REPLICAS) && isRunningQuorum(component)) {
            String message = opening
                    + "would put back the number of pods but not the database's list of members, which can cost it its quorum";
            return Optional.of(HazardCode.REVERTED_BY_OWNER.blocking(message, FREE_REPLICAS));
        }
        boolean onDelete =
                workload.revision() != null && workload.revision().onDelete() && workload.heldRollout() == null;
        boolean reverts = deployer == null
                || deployer.sets().stream().anyMatch(path -> fields.containsKey(path) || path.equals(STRATEGY));
        if (!reverts || onDelete || fields.containsKey(REPLICAS) || isStateless(component)) {
            return Optional.empty();
        }
        String message = opening + "during the operation would replace the pods with no switchover";
        String rollout =
                "make the change in Git instead, with spec.updateStrategy.type set to OnDelete, then run dbops rollout";
        String remedy = workload.revision() == null ? REMEDY : rollout;
        return Optional.of(HazardCode.REVERTED_BY_OWNER.blocking(message, remedy));
    }

    private static boolean isRunningQuorum(Component component) {
        return component.database().topology() == Topology.QUORUM && component.replicas() > 0;
    }

    /** Returns whether the component is a stateless Deployment, whose pods can safely be replaced at any time. */
    private static boolean isStateless(Component component) {
        return component.isReplaced(Workload.ReplacedBy.BY_DEPLOYMENT)
                && (!component.hasRoles() || component.database().source() != null)
                && !component.has(Workload.Trait.EXCLUSIVE_VOLUME);
    }

    /** Returns a warning about what the next deploy will do to the changed fields. The map gives the new value for each field's path. */
    static Optional<Hazard> afterChanging(Component component, Map<String, String> fields, boolean stops) {
        Workload workload = component.workload();
        Deployer deployer = workload.deployer();
        if (deployer == null || !SAFE_BY_DEFAULT.applies()) {
            return Optional.ofNullable(workload.managedBy())
                    .map(tool -> hazard(tool + " manages " + workload.title()
                            + " and may revert this change; make it there too, in the Helm values or Git manifests"));
        } else if (fields.isEmpty()) {
            return Optional.empty();
        }
        String opening = deployer.name() + " manages " + workload.title() + ", and its next deploy ";
        if (stops && deployer.sets().contains(REPLICAS)) {
            String outcome = deployer.failsOnConflict()
                    ? "will fail on a conflict over " + REPLICAS
                            + " until you run dbops start, which gives up ownership of that field"
                    : "will revert this and start it, without the checks of dbops start; suspend deploys until then";
            return Optional.of(hazard(opening + outcome));
        }
        boolean rolls = workload.rollsByItself() && !fields.containsKey(REPLICAS);
        String values = Joiner.on(", ").withKeyValueSeparator(": ").join(fields);
        return Optional.of(hazard(opening
                + outcome(deployer, fields.keySet(), rolls ? ", replacing the pods with no switchover" : "")
                + "; copy to the source: " + values));
    }

    static Hazard afterEditing(Disturbance.FileEdit edit) {
        return hazard(edit.deployer().name() + " manages " + edit.place() + ", and its next deploy "
                + outcome(edit.deployer(), Set.of(edit.path()), "") + "; copy to the source: "
                + Names.list(edit.changes()));
    }

    private static String outcome(Deployer deployer, Set<String> paths, String how) {
        List<String> others = paths.stream()
                .map(deployer.others()::get)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (!others.isEmpty()) {
            return (deployer.failsOnConflict()
                            ? "will fail on a conflict with " + Names.list(others)
                            : "will revert this change")
                    + " if the source has another value";
        }
        return paths.stream().anyMatch(deployer.sets()::contains)
                ? "will revert this change" + how
                : "will keep this change, as the deployed manifest does not set that field";
    }

    private static Hazard hazard(String message) {
        return HazardCode.REVERTED_BY_OWNER.of(message, REMEDY);
    }
}
