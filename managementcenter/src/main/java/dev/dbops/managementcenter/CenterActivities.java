package dev.dbops.managementcenter;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** Each activity reads the current state, and writes only what differs. Given an outdated revision, it fails without writing. */
@ActivityInterface
public interface CenterActivities {
    /** Validates the spec, its Secrets and the ownership of its objects, and does a server-side dry run. Changes nothing. */
    @ActivityMethod(name = "ManagementCenterInspect")
    Inspection inspect(CenterRef center);

    /** Adds the finalizer, then converges the Service, Ingress, Route and Secret. */
    @ActivityMethod(name = "ManagementCenterApplyServiceAndFiles")
    void applyServiceAndFiles(SpecRevision revision);

    /** Applies the StatefulSet, with a pod template that performs this login step at startup. */
    @ActivityMethod(name = "ManagementCenterRollOut")
    Readiness rollOut(SpecRevision revision, LoginStep login);

    /** Writes the status and, for Running, the last successful spec. Returns the external addresses. */
    @ActivityMethod(name = "ManagementCenterReport")
    String report(CenterReport report);

    /** Deletes the resource's objects, and its PVC if the volume policy is Delete. Returns the objects that still exist. */
    @ActivityMethod(name = "ManagementCenterDeleteObjects")
    List<String> deleteObjects(SpecRevision revision);

    @ActivityMethod(name = "ManagementCenterRemoveFinalizer")
    void removeFinalizer(SpecRevision revision);
}
