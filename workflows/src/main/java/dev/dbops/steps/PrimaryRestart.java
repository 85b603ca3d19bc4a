package dev.dbops.steps;

import static java.util.Objects.requireNonNull;

import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.clients.PoolerForecast;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.plan.Plan;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.PrimaryRestartActivities.Restarted;
import io.temporal.workflow.CancellationScope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The changes that restart a primary with fixed roles, if the component has one. Each returns the outage as text to append to the
 * step's message, such as "; the primary was down for 3s", or an empty string.
 */
public record PrimaryRestart(StepContext context, String component) {
    /** Enough for the checkpoint and the longest pause, which --timeout must not cut short. */
    private static final Duration TIME_TO_FINISH = Duration.ofMinutes(6);

    String evict(PodId pod) {
        return run((activities, scope, promise) -> activities.evictPrimary(scope, pod, promise));
    }

    public String changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback) {
        if (byDeployment()) {
            return run((activities, scope, promise) ->
                    activities.changeTemplateOfPrimary(scope, from, to, fallback, promise));
        }
        context.activities(WorkloadActivities.class).changeTemplate(context.scope(component), from, to, fallback);
        return "";
    }

    public String markRestart(@Nullable String mark) {
        if (byDeployment()) {
            return run((activities, scope, promise) -> activities.markRestartOfPrimary(scope, mark, promise));
        }
        context.activities(WorkloadActivities.class).markRestart(context.scope(component), mark);
        return "";
    }

    /** Plans a wait for the replicas in other components to follow each primary that the plan restarts. */
    public static Plan awaitFollowers(Plan plan, Cluster cluster) {
        List<Component> followers = plan.disturbances(cluster).stream()
                .filter(effect -> effect.restartsFixedPrimary(cluster))
                .flatMap(effect -> cluster.followersOf(cluster.component(effect.component())).stream())
                .distinct()
                .toList();
        return Plan.forEach(followers, each -> Plan.of(new AwaitHealthy(each.name(), false, each.unhealthyNames())));
    }

    private boolean byDeployment() {
        Component seen = context.lastSeen().component(component);
        return seen.isReplaced(Workload.ReplacedBy.BY_DEPLOYMENT) && seen.includesFixedPrimary(seen.memberNames());
    }

    /** Runs the activity to its end even if the operation is cancelled, so that PgBouncer is resumed. */
    private String run(Call call) {
        CancellationScope.throwCanceled();
        AtomicReference<String> outage = new AtomicReference<>("");
        context.uninterrupted(() -> {
            StepContext own = context.withOwnDeadline(
                    context.scope(component).memberTimeout().plus(TIME_TO_FINISH));
            Restarted result = call.on(
                    own.activities(PrimaryRestartActivities.class),
                    own.scope(component),
                    PoolerForecast.promiseFor(component));
            PauseResult.report(result.pause(), context);
            Optional.ofNullable(result.warning()).ifPresent(context::warn);
            outage.set(result.outage() == null ? "" : "; " + result.outage());
        });
        return requireNonNull(outage.get());
    }

    private interface Call {
        Restarted on(PrimaryRestartActivities activities, Scope scope, @Nullable PlannedPause promise);
    }
}
