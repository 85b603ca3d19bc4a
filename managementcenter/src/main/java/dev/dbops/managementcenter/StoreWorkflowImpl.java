package dev.dbops.managementcenter;

import io.temporal.activity.ActivityOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Runs the activity on the worker that has the private key. If that worker has stopped, the activity times out. */
public final class StoreWorkflowImpl implements StoreWorkflow {
    @Override
    public SpecRevision run(EncryptedManifest manifest) {
        ActivityOptions options = ActivityOptions.newBuilder()
                .setTaskQueue(manifest.taskQueue())
                .setScheduleToStartTimeout(Duration.ofSeconds(15))
                .setStartToCloseTimeout(Duration.ofSeconds(20))
                .setScheduleToCloseTimeout(Duration.ofSeconds(45))
                .build();
        return Workflow.newActivityStub(ApplyActivities.class, options).storeEncrypted(manifest);
    }
}
