package dev.dbops.temporal;

import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowLocal;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The Workflow.getVersion markers for changes to workflow code that would break the replay of older histories. A workflow keeps the behaviour
 * of the dbops release that started it. Temporal stores the ids, so never rename or remove one.
 */
public enum VersionMarker {
    /** Since dbops 0.2.0, plans are checked for hazards, results are verified, and an operation that loses its place in the queue starts over. */
    SAFE_BY_DEFAULT("safe-by-default", 1),
    /** Since dbops 0.2.0, an operation that finds the queue empty reads the cluster only once, and tries its final check as a local activity. */
    FEWER_ROUND_TRIPS("safe-by-default", 3),
    /** Since dbops 0.2.0, 'dbops fleet' starts its child workflows in batches if the request is large. */
    FLEET_IN_BATCHES("fleet-in-batches", 1),
    /** Since dbops 0.2.0, a reconfigure that restarts all members at once first makes the member that will start first the primary. */
    FIRST_MEMBER_LEADS("first-member-leads", 1),
    /** Since dbops 0.3.0, an operation checks for data loss, refuses more hazards, and does not roll back past an irreversible step. */
    REFUSES_HARM("safe-by-default", 4),
    /** Since dbops 0.3.0, a run verifies who requested, approved and cancelled it, and checks their RBAC permissions. */
    VERIFIES_IDENTITY("verifies-identity", 1),

    /** Since dbops 0.3.0, 'dbops describe' shows the migration that a cluster is part of. */
    SHOWS_PAIRING("shows-pairing", 1);

    private static final WorkflowLocal<Map<String, Integer>> RECORDED = WorkflowLocal.withCachedInitial(HashMap::new);

    private final String id;
    private final int version;

    /** Several markers may share a Workflow.getVersion id, with different versions, because each new id adds events to every workflow's history. */
    VersionMarker(String id, int version) {
        this.id = id;
        this.version = version;
    }

    /** Returns whether the current workflow uses the behaviour that this marker introduced. Constant within a workflow, and true outside workflow code. */
    public boolean applies() {
        if (!WorkflowUnsafe.isWorkflowThread()) {
            return true;
        }
        return RECORDED.get().computeIfAbsent(id, absent -> Workflow.getVersion(id, Workflow.DEFAULT_VERSION, latest()))
                >= version;
    }

    private int latest() {
        return Stream.of(values())
                .filter(marker -> marker.id.equals(id))
                .mapToInt(marker -> marker.version)
                .max()
                .orElseThrow();
    }
}
