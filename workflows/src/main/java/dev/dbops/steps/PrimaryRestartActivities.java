package dev.dbops.steps;
import io.temporal.activity.ActivityMethod;
import dev.dbops.cluster.Scope;
import java.time.Duration;
import dev.dbops.clients.PlannedPause;
import org.jspecify.annotations.Nullable;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.PodId;
import io.temporal.activity.ActivityInterface;
import dev.dbops.clients.PauseResult;

/**
 * The Temporal activities that restart a primary which cannot be switched over. Each checkpoints, pauses PgBouncer, makes one change that
 * replaces the pod, and resumes PgBouncer when the primary is back.
 */
@ActivityInterface
public interface PrimaryRestartActivities {
    /**
     * How the restart went.
     *
     * @param outage the time from the change until the new pod was Ready and its server answered; null if that was not seen
     * @param warning says that the old server was killed before it had shut down cleanly, or null if it was not
     */
    record Restarted(PauseResult pause, @Nullable Duration outage, @Nullable String warning) {}

    @ActivityMethod(name = "EvictPrimary")
    Restarted evictPrimary(Scope scope, PodId pod, @Nullable PlannedPause promise);

    /** As {@link WorkloadActivities#changeTemplate}, for a Deployment, whose controller then replaces the pod. */
    @ActivityMethod(name = "ChangeTemplateOfPrimary")
    Restarted changeTemplateOfPrimary(Scope scope, TemplateValue from, TemplateValue to, TemplateValue fallback, @Nullable PlannedPause promise);

    /** As {@link WorkloadActivities#markRestart}, for a Deployment, whose controller then replaces the pod. */
    @ActivityMethod(name = "MarkRestartOfPrimary")
    Restarted markRestartOfPrimary(Scope scope, @Nullable String mark, @Nullable PlannedPause promise);
}
