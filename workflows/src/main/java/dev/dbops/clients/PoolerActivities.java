package dev.dbops.clients;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Hazard;
import dev.dbops.plan.Label;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** Inspects a cluster's connection poolers, such as PgBouncer, to predict how a plan would affect their clients. */
@ActivityInterface
public interface PoolerActivities {
    /**
     * Predicts how a plan will affect the clients that connect through PgBouncer.
     *
     * @param holds true if PgBouncer will be paused while the primary is unavailable, or if no pause is needed
     */
    record Forecast(boolean holds, List<Label> notes, List<Hazard> hazards, List<PlannedPause> promises) {}

    /**
     * Predicts how a plan will affect the clients of the cluster's connection poolers. Changes nothing.
     *
     * @param moved the components whose primary the plan will switch over or restart
     * @param replaced the poolers whose own pods the plan will replace
     */
    @OutsideTheQueue
    @ActivityMethod(name = "ForecastPoolers")
    Forecast forecastPoolers(ClusterRef cluster, List<String> moved, List<String> replaced);
}
