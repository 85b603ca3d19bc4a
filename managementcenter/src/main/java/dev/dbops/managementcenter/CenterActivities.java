package dev.dbops.managementcenter;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The activities that reconcile a ManagementCenter. Each writes only what differs, and fails if the spec has changed since {@link #inspect} read it. */
@ActivityInterface
public interface CenterActivities {
    /** Validates the ManagementCenter's spec, its Secrets and the ownership of its objects, and does a server-side dry run. Changes nothing. */
    @ActivityMethod(name = "ManagementCenterInspect")
    Inspection inspect(CenterRef center);

    /** Adds the finalizer to the ManagementCenter, then applies its Service, Ingress, Route and Secret. */
    @ActivityMethod(name = "ManagementCenterApplyServiceAndFiles")
    void applyServiceAndFiles(SpecRevision revision);

    /** Applies the StatefulSet, and returns its pod's readiness. {@code login} says whether the pod sets up or removes LDAP at startup. */
    @ActivityMethod(name = "ManagementCenterRollOut")
    Readiness rollOut(SpecRevision revision, LoginStep login);

    /** Writes the ManagementCenter's status and, if it is Running, its last-successful-spec annotation. Returns the external addresses. */
    @ActivityMethod(name = "ManagementCenterReport")
    String report(CenterReport report);

    /** Deletes the ManagementCenter's objects, and its PVC if dbops.dev/volume-policy is Delete. Returns the objects that still exist. */
    @ActivityMethod(name = "ManagementCenterDeleteObjects")
    List<String> deleteObjects(SpecRevision revision);

    @ActivityMethod(name = "ManagementCenterRemoveFinalizer")
    void removeFinalizer(SpecRevision revision);
}
