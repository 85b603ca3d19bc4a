package dev.dbops.managementcenter;

import io.temporal.activity.ActivityOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** The short workflows behind {@code dbops apply}. Each runs one activity. */
public final class ApplyWorkflowsImpl implements KeyWorkflow, StoreWorkflow, ApplyWorkflow {
    private final ActivityOptions.Builder options = ActivityOptions.newBuilder()
            .setStartToCloseTimeout(Duration.ofSeconds(20))
            .setScheduleToCloseTimeout(Duration.ofSeconds(45));

    @Override
    public WorkerKey run(CenterRef center) {
        return activities().publicKey();
    }

    /** Runs the activity on the worker that has the private key. If that worker has stopped, the activity times out. */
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
