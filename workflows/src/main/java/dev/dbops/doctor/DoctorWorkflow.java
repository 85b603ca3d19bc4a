package dev.dbops.doctor;

import dev.dbops.doctor.DoctorActivities.WorkerReport;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Asks a worker for its version, its configuration and its missing RBAC permissions. It changes nothing. */
@WorkflowInterface
public interface DoctorWorkflow {
    @WorkflowMethod(name = "Doctor")
    WorkerReport run(DoctorRequest request);
}
