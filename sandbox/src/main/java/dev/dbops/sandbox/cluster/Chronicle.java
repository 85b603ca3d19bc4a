package dev.dbops.sandbox.cluster;

import java.util.List;

/** What really happened to the members, whatever dbops says. */
public record Chronicle(List<Departure> departures, List<Promotion> promotions) {
    /** Why a primary moved. */
    public enum Cause {
        JOB,
        FAILOVER,
        ADMINISTRATOR
    }

    /**
     * A pod was told to stop.
     *
     * @param evicted whether by an eviction, and not by its controller
     * @param othersDown how many of the other members that its workload should have were not Ready then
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
