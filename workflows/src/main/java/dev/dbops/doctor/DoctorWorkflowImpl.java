package dev.dbops.doctor;

import dev.dbops.doctor.DoctorActivities.WorkerReport;
import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Runs one activity, because only the worker can ask Kubernetes about its own RBAC permissions. */
public final class DoctorWorkflowImpl implements DoctorWorkflow {
    private static final Duration LIMIT = Duration.ofSeconds(100);

    @Override
    public WorkerReport run(DoctorRequest request) {
        return Stubs.of(DoctorActivities.class, "examine the worker", LIMIT)
                .examineWorker(request == null ? new DoctorRequest(null) : request);
    }
}
