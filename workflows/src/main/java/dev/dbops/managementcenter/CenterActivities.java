package dev.dbops.managementcenter;

import io.temporal.activity.ActivityInterface;
import java.util.List;

/** Each reads afresh and writes only on a difference. One that is given an outdated revision does nothing, and fails. */
@ActivityInterface(namePrefix = "ManagementCenter")
public interface CenterActivities {
    /** Checks the spec, its Secrets, who owns the objects, and that the API server would take them. Changes nothing. */
    Inspection inspect(CenterRef center);

    /** Adds the finalizer, then converges the Service, Ingress, Route and Secret. */
    void applyServiceAndFiles(Revision revision);

    /** Converges the StatefulSet on a pod that takes the given step as it starts. */
    Readiness rollOut(Revision revision, LoginStep login);

    /** Writes the status and, for Running, the last successful spec. Returns the external addresses. */
    String report(Report report);

    /** Deletes what is ours, and the claim if the policy says so. Returns what has not gone yet. */
    List<String> deleteObjects(Revision revision);

    void removeFinalizer(Revision revision);
}
