package dev.dbops.clients;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Plan;
import dev.dbops.plan.StepContext;
import io.temporal.workflow.WorkflowLocal;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Adds to any plan what it will do to the clients of the cluster's poolers. */
public final class PoolerForecast {
    /** Those of the run's latest plan. They outlast the forecast, which each look at the cluster voids. */
    private static final WorkflowLocal<List<PromisedHold>> PROMISES = WorkflowLocal.withCachedInitial(List::of);

    private PoolerActivities.@Nullable Forecast latest;

    /** For when there is a new snapshot. */
    public void forget() {
        latest = null;
    }

    static List<PromisedHold> promises() {
        return PROMISES.get();
    }

    public Plan addTo(Plan plan, Cluster cluster, StepContext context) {
        if (!SAFE_BY_DEFAULT.applies()) { // a further note would void an approval that 0.1.0 asked for
            return plan;
        }
        List<Disturbance> all = plan.disturbances(cluster);
        List<String> moved = components(
                all, each -> each instanceof Disturbance.Switchover || each instanceof Disturbance.RestartInPlace);
        List<String> replaced = components(
                all,
                each -> cluster.poolers().contains(each.component())
                        && (each instanceof Disturbance.ControllerRollout
                                || each instanceof Disturbance.Replacement
                                || each instanceof Disturbance.Removal));
        PoolerActivities.Forecast forecast = cluster.poolers().isEmpty() || (moved.isEmpty() && replaced.isEmpty())
                ? new PoolerActivities.Forecast(false, List.of(), List.of(), List.of())
                : forecast(context, moved, replaced);
        if (context.request().options().requirePoolerHold() && !moved.isEmpty()) {
            requireHold(forecast, cluster);
        }
        PROMISES.set(forecast.promises());
        return plan.note(forecast.notes()).meeting(forecast.hazards());
    }

    /** A snapshot that is planned from twice must give the same plan. */
    private PoolerActivities.Forecast forecast(StepContext context, List<String> moved, List<String> replaced) {
        if (latest == null) {
            latest = context.activities(PoolerActivities.class).forecastPoolers(context.cluster(), moved, replaced);
        }
        return latest;
    }

    private static void requireHold(PoolerActivities.Forecast forecast, Cluster cluster) {
        forecast.hazards().stream()
                .filter(hazard -> hazard.is(HazardCode.CLIENTS_NOT_HELD))
                .map(Hazard::message)
                .findFirst()
                .or(() -> forecast.holds()
                        ? Optional.empty()
                        : Optional.of(cluster.ref().name()
                                + " has no PgBouncer to hold; name one with the annotation dbops.dev/pooler"))
                .ifPresent(why -> {
                    throw new Refusal(why + ". To go on all the same, leave out --require-pooler-hold");
                });
    }

    private static List<String> components(List<Disturbance> all, Predicate<Disturbance> wanted) {
        return all.stream()
                .filter(wanted)
                .map(Disturbance::component)
                .distinct()
                .toList();
    }
}
