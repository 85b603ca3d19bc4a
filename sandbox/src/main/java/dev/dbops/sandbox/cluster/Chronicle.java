package dev.dbops.sandbox.cluster;

import java.util.List;

/** What really happened to the members, so that tests need not rely on what dbops reports. */
public record Chronicle(List<Departure> departures, List<Promotion> promotions) {
    /** Why a primary moved. */
    public enum Cause {
        JOB,
        FAILOVER,
        ADMINISTRATOR
    }

    /**
     * A pod began to terminate.
     *
     * @param evicted whether it was evicted, instead of deleted by its controller
     * @param othersDown how many of the workload's other members were missing or not Ready at that time
     */
    public record Departure(String pod, boolean evicted, boolean wasReady, boolean wasPrimary, long othersDown) {}

    /** A replica became primary. */
    public record Promotion(String pod, Cause cause) {}

    public List<String> departed() {
        return departures.stream().map(Departure::pod).toList();
    }

    public List<String> promoted() {
        return promotions.stream().map(Promotion::pod).toList();
    }
}
