package dev.dbops.clients;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Hazard;
import dev.dbops.plan.Label;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** What a plan needs to know of the poolers. */
@ActivityInterface
public interface PoolerActivities {
    /**
     * What the plan will do to their clients.
     *
     * @param holds whether any will be held, or none needs to be
     */
    record Forecast(boolean holds, List<Label> notes, List<Hazard> hazards, List<PromisedHold> promises) {}

    /**
     * Questions the poolers, and changes nothing.
     *
     * @param moved the components whose primary will be away
     * @param replaced the poolers whose own pods will go
     */
    @OutsideTheQueue
    @ActivityMethod(name = "ForecastPoolers")
    Forecast forecastPoolers(ClusterRef cluster, List<String> moved, List<String> replaced);
}
