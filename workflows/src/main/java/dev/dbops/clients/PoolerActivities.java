package dev.dbops.clients;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Hazard;
import dev.dbops.plan.Label;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** Asks the connection poolers how a plan would affect their clients. */
@ActivityInterface
public interface PoolerActivities {
    /**
     * How the plan will affect clients.
     *
     * @param holds whether PgBouncer will be paused, or does not need to be
     */
    record Forecast(boolean holds, List<Label> notes, List<Hazard> hazards, List<PlannedPause> promises) {}

    /**
     * Read-only.
     *
     * @param moved the components whose primary will be unavailable for a while
     * @param replaced the poolers whose own pods will be replaced
     */
    @OutsideTheQueue
    @ActivityMethod(name = "ForecastPoolers")
    Forecast forecastPoolers(ClusterRef cluster, List<String> moved, List<String> replaced);
}
