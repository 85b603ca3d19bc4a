package dev.dbops.managementcenter;

import io.temporal.activity.ActivityOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

public final class KeyWorkflowImpl implements KeyWorkflow {
    @Override
    public WorkerKey run(CenterRef center) {
        ActivityOptions options = ActivityOptions.newBuilder()
                .setStartToCloseTimeout(Duration.ofSeconds(20))
                .setScheduleToCloseTimeout(Duration.ofSeconds(45))
                .build();
        return Workflow.newActivityStub(ApplyActivities.class, options).publicKey();
    }
}
