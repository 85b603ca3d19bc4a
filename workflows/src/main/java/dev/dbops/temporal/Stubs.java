package dev.dbops.temporal;

import com.google.common.base.Ascii;
import dev.dbops.failure.Failures;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/** Creates Temporal activity stubs with the timeouts and retry policy that every dbops activity uses. */
public final class Stubs {
    /** The activities' heartbeat timeout, which must be longer than any single Kubernetes API request can take. */
    public static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(15);

    private static final int LONGEST_SUMMARY = 150;

    private static final Duration LOCAL_LIMIT = Duration.ofSeconds(2);

    private Stubs() {}

    /**
     * Tries a call once as a local activity, which saves two round trips to Temporal, then falls back to a normal activity. Temporal may lose
     * the record of a local activity, so use this only for calls that are harmless if the workflow never learns that they ran. Joining or
     * leaving a cluster's queue is not such a call.
     */
    public static <A, R> R localFirst(Class<A> activities, Function<A, R> call, Supplier<R> ordinary) {
        CancellationScope.throwCanceled();
        LocalActivityOptions once = LocalActivityOptions.newBuilder()
                .setStartToCloseTimeout(LOCAL_LIMIT)
                .setRetryOptions(RetryOptions.newBuilder().setMaximumAttempts(1).build())
                .build();
        try {
            return call.apply(Workflow.newLocalActivityStub(activities, once));
        } catch (ActivityFailure failure) {
            if (Failures.isRefusal(failure) || Failures.isCancellation(failure)) {
                throw failure;
            }
            return ordinary.get();
        }
    }

    /** Returns an activity stub that retries transient errors until the time limit. On cancellation, a call waits for the activity to stop. */
    public static <A> A of(Class<A> activities, String summary, Duration limit) {
        ActivityOptions options = ActivityOptions.newBuilder()
                .setSummary(Ascii.truncate(summary, LONGEST_SUMMARY, ""))
                .setScheduleToCloseTimeout(limit)
                .setHeartbeatTimeout(HEARTBEAT_TIMEOUT)
                .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                .setRetryOptions(RetryOptions.newBuilder()
                        .setInitialInterval(Duration.ofMillis(250))
                        .setMaximumInterval(Duration.ofSeconds(5))
                        .build())
                .build();
        return Workflow.newActivityStub(activities, options);
    }
}
