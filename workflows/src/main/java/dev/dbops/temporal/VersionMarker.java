package dev.dbops.temporal;

import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowLocal;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Every change to workflow code that an earlier history would not replay. A run keeps the behaviour of the release that began
 * it. The ids are stored in histories, so none is ever renamed or removed.
 */
public enum VersionMarker {
    /** 0.2.0: plans are checked for hazards, postconditions are verified, and a run that loses its place in the queue starts over. */
    SAFE_BY_DEFAULT("safe-by-default", 1),
    /** 0.2.0: a run that found the queue empty reuses its first snapshot, and the final check is tried as a local activity. */
    FEWER_ROUND_TRIPS("safe-by-default", 3),
    /** 0.2.0: a fleet with a large request starts its operations in batches. */
    FLEET_IN_BATCHES("fleet-in-batches", 1),
    /** 0.2.0: before a reconfigure restarts all members at once, the primary moves to the member that starts first. */
    FIRST_MEMBER_LEADS("first-member-leads", 1),
    /** 0.3.0: an operation checks that the data survived, refuses more hazards, and has a point of no return. */
    REFUSES_HARM("safe-by-default", 4);

    private static final WorkflowLocal<Map<String, Integer>> RECORDED = WorkflowLocal.withCachedInitial(HashMap::new);

    private final String id;
    private final int version;

    /** A new version of an id that every run records anyway adds no event to a history. */
    VersionMarker(String id, int version) {
        this.id = id;
        this.version = version;
    }

    /** The answer never changes within a run, so a planner may ask too. Outside a workflow, every marker applies. */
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
