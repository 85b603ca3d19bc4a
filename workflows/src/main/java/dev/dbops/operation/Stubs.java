package dev.dbops.operation;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Activity stubs with the options that every dbops activity needs. */
public final class Stubs {
    /** Longer than any one request to Kubernetes may take. */
    public static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(15);

    private static final int LONGEST_SUMMARY = 150;

    private Stubs() {}

    /** Passing faults are retried until the limit. A cancellation waits until the activity has really stopped. */
    public static <A> A of(Class<A> activities, String summary, Duration limit) {
        return Workflow.newActivityStub(
                activities,
                ActivityOptions.newBuilder()
                        .setSummary(
                                summary.length() > LONGEST_SUMMARY ? summary.substring(0, LONGEST_SUMMARY) : summary)
                        .setScheduleToCloseTimeout(limit)
                        .setHeartbeatTimeout(HEARTBEAT_TIMEOUT)
                        .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setInitialInterval(Duration.ofMillis(250))
                                .setMaximumInterval(Duration.ofSeconds(5))
                                .build())
                        .build());
    }
}
