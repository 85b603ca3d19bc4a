package dev.dbops.clients;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import com.google.common.collect.Iterables;
import dev.dbops.clients.PoolerActivities.Forecast;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Plan;
import dev.dbops.plan.StepContext;
import io.temporal.workflow.WorkflowLocal;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Adds notes and hazards to a plan about its effect on clients that connect through a pooler such as PgBouncer. */
public final class PoolerForecast {
    /** The switchovers during which the operation's latest plan told the user that PgBouncer would be paused. */
    private static final WorkflowLocal<List<PlannedPause>> PROMISES = WorkflowLocal.withCachedInitial(List::of);

    private @Nullable Forecast latest;

    /** Discards the cached prediction of how PgBouncer's clients are affected. Call this whenever the cluster's state is read again. */
    public void forget() {
        latest = null;
    }

    /** Returns the PgBouncer pause that the plan announced for the component, or null if none. */
    public static @Nullable PlannedPause promiseFor(String component) {
        return Iterables.find(PROMISES.get(), promise -> promise.component().equals(component), null);
    }

    public Plan addTo(Plan plan, Cluster cluster, StepContext context) {
        if (!SAFE_BY_DEFAULT.applies()) { // adding notes would invalidate a plan that was approved under dbops 0.1.0
            return plan;
        }
        List<Disturbance> all = plan.disturbances(cluster);
        List<String> moved = components(
                all,
                each -> each instanceof Disturbance.Switchover
                        || each instanceof Disturbance.RestartInPlace
                        || each.restartsFixedPrimary(cluster));
        List<String> replaced = components(
                all,
                each -> cluster.poolers().contains(each.component())
                        && (each instanceof Disturbance.ControllerRollout
                                || each instanceof Disturbance.Replacement
                                || each instanceof Disturbance.Removal));
        Forecast forecast = new Forecast(false, List.of(), List.of(), List.of());
        if (!cluster.poolers().isEmpty() && !(moved.isEmpty() && replaced.isEmpty())) {
            if (latest == null) { // cached, so that the same cluster state always gives the same plan
                latest = context.activities(PoolerActivities.class).forecastPoolers(context.cluster(), moved, replaced);
            }
            forecast = latest;
        }
        if (context.request().options().requirePoolerHold() && !moved.isEmpty()) {
            requireHold(forecast, cluster);
        }
        PROMISES.set(forecast.promises());
        return plan.note(forecast.notes()).withHazards(forecast.hazards());
    }

    private static void requireHold(Forecast forecast, Cluster cluster) {
        String advice = ". To continue anyway, leave out --require-pooler-hold";
        for (Hazard hazard : forecast.hazards()) {
            if (hazard.is(HazardCode.CLIENTS_NOT_HELD)) {
                throw new Refusal(hazard.message() + advice);
            }
        }
        if (!forecast.holds()) {
            throw new Refusal(cluster.ref().name()
                    + " has no PgBouncer to pause; if it uses one, annotate the cluster with dbops.dev/pooler=deployment/NAME"
                    + advice);
        }
    }

    private static List<String> components(List<Disturbance> all, Predicate<Disturbance> wanted) {
        return all.stream()
                .filter(wanted)
                .map(Disturbance::component)
                .distinct()
                .toList();
    }
}
