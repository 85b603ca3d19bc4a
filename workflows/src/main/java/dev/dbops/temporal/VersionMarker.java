package dev.dbops.temporal;

import io.temporal.workflow.Workflow;
import java.util.stream.Stream;

/**
 * Every change to workflow code since 0.1.0 that an earlier history would not replay. A run that had passed the place
 * of a marker before it existed keeps the old behaviour to its end. Ids are stored in histories, so none is ever renamed or removed.
 */
public enum VersionMarker {
    /** 0.2.0: an operation judges hazards, looks between steps and at the end, and starts over if it loses its place. */
    SAFE_BY_DEFAULT("safe-by-default"),

    /** 0.2.0: a fleet run of a large request starts its operations a few to a task, and fewer to a run. */
    FLEET_IN_BATCHES("fleet-in-batches"),

    /** 0.2.0: before a reconfigure restarts all members at once, the primary moves to the one that starts first. */
    FIRST_MEMBER_LEADS("first-member-leads"),

    /** 0.2.0: a run that has met nobody in the queue plans from the look with which it checked the request. */
    ONE_LOOK("safe-by-default", 2),

    /** 0.2.0: the last look is first tried inside the workflow task. */
    QUICK_LAST_LOOK("safe-by-default", 3),

    /** 0.3.0: an operation checks that the data survived, refuses more kinds of harm, and knows its point of no return. */
    REFUSES_HARM("safe-by-default", 4);

    private final String id;
    private final int version;

    VersionMarker(String id) {
        this(id, 1);
    }

    /** A later version of an id that every run records anyway adds nothing to its history. */
    VersionMarker(String id, int version) {
        this.id = id;
        this.version = version;
    }

    /** In workflow code. The first call in a run records the answer, and later calls repeat it. */
    public boolean applies() {
        int latest = Stream.of(values())
                .filter(marker -> marker.id.equals(id))
                .mapToInt(marker -> marker.version)
                .max()
                .orElseThrow();
        return Workflow.getVersion(id, Workflow.DEFAULT_VERSION, latest) >= version;
    }
}
