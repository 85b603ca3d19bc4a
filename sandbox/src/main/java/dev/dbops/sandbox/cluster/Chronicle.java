package dev.dbops.sandbox.cluster;

import java.util.List;

/** The simulation's own record of pod terminations and promotions, so that tests need not rely on what dbops reports. */
public record Chronicle(List<Departure> departures, List<Promotion> promotions) {
    /** What promoted a replica: dbops' switchover Job, the database's own failover, or a test acting as an administrator. */
    public enum Cause {
        JOB,
        FAILOVER,
        ADMINISTRATOR
    }

    /**
     * Records that a pod began to terminate.
     *
     * @param evicted whether the pod was evicted, instead of deleted by its controller
     * @param othersDown how many of the workload's other pods were missing or not Ready at that time
     */
    public record Departure(String pod, boolean evicted, boolean wasReady, boolean wasPrimary, long othersDown) {}

    /** Records that a replica became primary. */
    public record Promotion(String pod, Cause cause) {}

    public List<String> departed() {
        return departures.stream().map(Departure::pod).toList();
    }

    public List<String> promoted() {
        return promotions.stream().map(Promotion::pod).toList();
    }
}
