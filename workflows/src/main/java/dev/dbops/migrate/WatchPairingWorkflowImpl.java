package dev.dbops.migrate;

import dev.dbops.temporal.Stubs;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Polls by retrying one activity, which adds nothing to the history however many days it takes. */
public final class WatchPairingWorkflowImpl implements WatchPairingWorkflow {
    static final ActivityOptions POLLING = ActivityOptions.newBuilder()
            .setStartToCloseTimeout(Duration.ofMinutes(10))
            .setHeartbeatTimeout(Stubs.HEARTBEAT_TIMEOUT)
            .setRetryOptions(RetryOptions.newBuilder()
                    .setInitialInterval(Duration.ofSeconds(10))
                    .setBackoffCoefficient(1)
                    .build())
            .build();

    @Override
    public void run(String namespace, String pairing) {
        Workflow.newActivityStub(MigrationActivities.class, POLLING).watch(namespace, pairing);
    }
}
