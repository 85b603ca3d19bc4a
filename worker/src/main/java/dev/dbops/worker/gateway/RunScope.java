package dev.dbops.worker.gateway;

import com.google.common.collect.Lists;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.drain.Drained;
import dev.dbops.fleet.Checkpoint;
import dev.dbops.fleet.FleetWorkflow;
import dev.dbops.fleet.Targets;
import dev.dbops.identity.Permission;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Rights;
import dev.dbops.operation.Statuses;
import dev.dbops.worker.access.Runs;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whose a run is, and what it acts on.
 *
 * @param clusters the clusters that it acts on; for a drain, those found so far
 * @param cordon the permission to cordon its node, if it is a drain
 */
record RunScope(
        Origin origin, List<ClusterRef> clusters, @Nullable Permission cordon) {
    static boolean isFleet(WorkflowExecutionInfo run) {
        return Set.of(FleetWorkflow.TYPE, DrainWorkflow.TYPE)
                .contains(run.getType().getName());
    }

    static RunScope of(Runs runs, WorkflowExecutionInfo run) {
        Map<String, Payload> memo = run.getMemo().getFieldsMap();
        if (!isFleet(run)) {
            List<ClusterRef> cluster = Statuses.of(run)
                    .filter(status -> !status.cluster().isEmpty())
                    .map(status -> new ClusterRef(status.namespace(), status.cluster()))
                    .stream()
                    .toList();
            return new RunScope(Origin.in(memo), cluster, null);
        }
        var input = runs.firstEvent(run.getExecution())
                .getWorkflowExecutionStartedEventAttributes()
                .getInput();
        if (run.getType().getName().equals(DrainWorkflow.TYPE)) {
            List<ClusterRef> found =
                    Drained.targetsIn(memo).map(Targets::clusters).orElse(List.of());
            return new RunScope(
                    Origin.in(memo),
                    found,
                    Inputs.argument(input, 0, DrainRequest.class).cordonPermission());
        } else if (input.getPayloadsCount() < 2) {
            return new RunScope(Origin.in(memo), List.of(), null);
        }
        Checkpoint from = Inputs.argument(input, 1, Checkpoint.class);
        return new RunScope(
                from.origin().attestation() == null ? Origin.in(memo) : from.origin(),
                from.targets().clusters(),
                null);
    }

    /** Returns the permissions for a verb, such as cancel, on this run. One with no clusters yet could turn out to act on any. */
    List<Permission> permissionsTo(String verb, Caller caller) {
        if (clusters.isEmpty()) {
            return cordon != null
                    ? List.of(cordon)
                    : Lists.transform(caller.scope(null), each -> Permission.onDatabase(verb, each, ""));
        }
        return Lists.transform(clusters, cluster -> Rights.on(cluster, verb));
    }

    /** A user may see their own runs, and others' wherever they may read Operations. */
    void requireVisibleTo(Caller caller) {
        if (caller.requested(origin)) {
            return;
        } else if (clusters.isEmpty()) {
            caller.requireOnOperations("get", null);
        }
        caller.require(Lists.transform(clusters, cluster -> Permission.onOperations("get", cluster.namespace())));
    }
}
