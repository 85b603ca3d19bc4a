package dev.dbops.doctor;

import io.temporal.activity.ActivityInterface;

/** A worker's look at itself. */
@ActivityInterface
public interface DoctorActivities {
    WorkerReport examineWorker(DoctorRequest request);
}
