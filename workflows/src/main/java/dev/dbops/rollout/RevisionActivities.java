package dev.dbops.rollout;

import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The Temporal activities that read a StatefulSet's revisions. */
@ActivityInterface
public interface RevisionActivities {
    /** Waits until the StatefulSet controller has observed the latest spec. Until then, status.updateRevision is out of date. */
    @ActivityMethod(name = "AwaitRevision")
    @OutsideTheQueue
    void awaitRevision(Scope scope);

    /** Returns one line for each field that differs between the given revision and the revisions that the members run. Secrets are left out. */
    @ActivityMethod(name = "CompareRevisions")
    @OutsideTheQueue
    List<String> compareRevisions(Scope scope, String revision);
}
