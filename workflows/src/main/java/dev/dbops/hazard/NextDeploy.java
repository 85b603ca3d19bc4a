package dev.dbops.hazard;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import com.google.common.base.Joiner;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Workload;
import dev.dbops.cluster.Workload.Deployer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Predicts what the next deploy does to a change. dbops returns each field to its field manager, except while it has the workload stopped. */
final class NextDeploy {
    static final String REPLICAS = "spec.replicas";

    private static final String STRATEGY = "spec.updateStrategy.type";
    private static final String REMEDY = "make the same change in its source";

    private NextDeploy() {}

    /** The harm that a sync would do during the operation, or while the cluster is stopped. Helm does not sync by itself. */
    static Optional<Hazard> duringOperation(Component component, Map<String, String> fields, boolean stops) {
        Workload workload = component.workload();
        Deployer deployer = workload.deployer();
        String tool = workload.managedBy();
        if (tool == null || tool.equals(Deployer.HELM) || fields.isEmpty()) {
            return Optional.empty();
        }
        String opening = tool + " manages " + workload.title() + ", and a sync ";
        if (stops) {
            boolean starts = deployer == null
                    ? !workload.has(Workload.Trait.OPERATED)
                    : deployer.sets().contains(REPLICAS);
            String message = opening + "would start it again, without the checks of dbops start";
            String remedy = "take spec.replicas out of its source, or suspend its syncs";
            return starts ? Optional.of(HazardCode.REVERTED_BY_OWNER.blocking(message, remedy)) : Optional.empty();
        }
        boolean onDelete =
                workload.revision() != null && workload.revision().onDelete() && workload.heldRollout() == null;
        boolean reverts = deployer == null
                || deployer.sets().stream().anyMatch(path -> fields.containsKey(path) || path.equals(STRATEGY));
        if (!reverts || onDelete || fields.containsKey(REPLICAS) || isStateless(component)) {
            return Optional.empty();
        }
        String message = opening + "during the operation would replace the pods with no switchover";
        String rollout = "make the change in its source, with spec.updateStrategy.type OnDelete, and run dbops rollout";
        String remedy = workload.revision() == null ? REMEDY : rollout;
        return Optional.of(HazardCode.REVERTED_BY_OWNER.blocking(message, remedy));
    }

    /** Any number of its pods may be replaced at any time. */
    private static boolean isStateless(Component component) {
        return component.isReplaced(Workload.ReplacedBy.BY_DEPLOYMENT)
                && !component.hasRoles()
                && !component.has(Workload.Trait.EXCLUSIVE_VOLUME);
    }

    /** @param fields the values that the plan leaves, by path */
    static Optional<Hazard> afterChanging(Component component, Map<String, String> fields, boolean stops) {
        Workload workload = component.workload();
        Deployer deployer = workload.deployer();
        if (deployer == null || !SAFE_BY_DEFAULT.applies()) {
            return Optional.ofNullable(workload.managedBy())
                    .map(tool -> hazard(
                            tool + " manages " + workload.title() + " and may revert this change; make it there too"));
        } else if (fields.isEmpty()) {
            return Optional.empty();
        }
        String opening = deployer.name() + " manages " + workload.title() + ", and its next deploy ";
        if (stops && deployer.sets().contains(REPLICAS)) {
            String outcome = deployer.failsOnConflict()
                    ? "will fail on a conflict over " + REPLICAS + " until dbops start has given that field back"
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
                : "will keep this change, as the source does not set it";
    }

    private static Hazard hazard(String message) {
        return HazardCode.REVERTED_BY_OWNER.of(message, REMEDY);
    }
}
