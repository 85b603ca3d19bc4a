package dev.dbops.doctor;

import dev.dbops.doctor.DoctorActivities.WorkerReport;
import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Runs the checks of {@code dbops doctor} in an activity, because only the worker can ask Kubernetes about its own RBAC permissions. */
public final class DoctorWorkflowImpl implements DoctorWorkflow {
    @Override
    public WorkerReport run(DoctorRequest request) {
        return Stubs.of(DoctorActivities.class, "examine the worker", Duration.ofSeconds(100))
                .examineWorker(request == null ? new DoctorRequest(null) : request);
    }
}
