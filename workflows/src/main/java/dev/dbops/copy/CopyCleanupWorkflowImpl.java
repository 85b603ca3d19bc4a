package dev.dbops.copy;

import dev.dbops.temporal.Stubs;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Termination runs no code in the operation, but Temporal then cancels this child, as it does however its parent closes. */
public final class CopyCleanupWorkflowImpl implements CopyCleanupWorkflow {
    private static final Duration LIMIT = Duration.ofDays(1);

    @Override
    public void run(Copy copy) {
        CancellationScope.current().getCancellationRequest().get();
        Workflow.newDetachedCancellationScope(() -> {
                    // A terminated operation's activity may create objects until it misses a heartbeat.
                    Workflow.sleep(Stubs.HEARTBEAT_TIMEOUT);
                    Stubs.of(CopyActivities.class, "remove " + copy.ref(), LIMIT.plusMinutes(1))
                            .removeCopy(copy, LIMIT);
                })
                .run();
    }
}
