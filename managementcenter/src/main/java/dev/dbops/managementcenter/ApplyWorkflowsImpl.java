package dev.dbops.managementcenter;

import io.temporal.activity.ActivityOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** The short workflows that {@code dbops apply} uses for a ManagementCenter. Each runs one activity. */
public final class ApplyWorkflowsImpl implements KeyWorkflow, StoreWorkflow, ApplyWorkflow {
    private final ActivityOptions.Builder options = ActivityOptions.newBuilder()
            .setStartToCloseTimeout(Duration.ofSeconds(20))
            .setScheduleToCloseTimeout(Duration.ofSeconds(45));

    @Override
    public WorkerKey run(CenterRef center) {
        return activities().publicKey();
    }

    /** Stores the manifest on the one worker that can decrypt it. If that worker has stopped, the activity times out. */
    @Override
    public SpecRevision run(EncryptedManifest manifest) {
        options.setTaskQueue(manifest.taskQueue()).setScheduleToStartTimeout(Duration.ofSeconds(15));
        return activities().storeEncrypted(manifest);
    }

    @Override
    public SpecRevision run(CenterManifest manifest) {
        return activities().store(manifest);
    }

    private ApplyActivities activities() {
        return Workflow.newActivityStub(ApplyActivities.class, options.build());
    }
}
