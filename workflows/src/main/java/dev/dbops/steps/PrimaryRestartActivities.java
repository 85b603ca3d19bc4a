package dev.dbops.steps;

import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.TemplateValue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The Temporal activities that restart a primary which cannot be switched over. Each checkpoints, pauses PgBouncer, makes one change that
 * replaces the pod, and resumes PgBouncer when the primary is back.
 */
@ActivityInterface
public interface PrimaryRestartActivities {
    /**
     * How the restart went.
     *
     * @param outage null if the change did not restart a running primary
     * @param warning says that the old server was killed before it had shut down cleanly, or null if it was not
     */
    record Restarted(
            PauseResult pause,
            @Nullable Outage outage,
            @Nullable String warning) {}

    /** The time from the change until the new pod was Ready and its server answered, or until dbops stopped watching for that. */
    record Outage(Duration length, boolean over) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "the primary was down for %s%.1fs",
                    over ? "" : "more than ",
                    length.toMillis() / 1000.0);
        }
    }

    @ActivityMethod(name = "EvictPrimary")
    Restarted evictPrimary(Scope scope, PodId pod, @Nullable PlannedPause promise);

    /** As {@link WorkloadActivities#changeTemplate}, for a Deployment, whose controller then replaces the pod. */
    @ActivityMethod(name = "ChangeTemplateOfPrimary")
    Restarted changeTemplateOfPrimary(
            Scope scope, TemplateValue from, TemplateValue to, TemplateValue fallback, @Nullable PlannedPause promise);

    /** As {@link WorkloadActivities#markRestart}, for a Deployment, whose controller then replaces the pod. */
    @ActivityMethod(name = "MarkRestartOfPrimary")
    Restarted markRestartOfPrimary(Scope scope, @Nullable String mark, @Nullable PlannedPause promise);
}
