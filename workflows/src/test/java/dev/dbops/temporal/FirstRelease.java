package dev.dbops.temporal;

import io.temporal.client.WorkflowOptions;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs a planner as it runs in an operation that 0.1.0 began, where no version marker applies. */
public final class FirstRelease extends WorkerInterceptorBase {
    @WorkflowInterface
    public interface Planning {
        @WorkflowMethod
        void plan();
    }

    public static <T> T plans(Supplier<T> planner) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try (TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkerFactoryOptions(WorkerFactoryOptions.newBuilder()
                        .setWorkerInterceptors(new FirstRelease())
                        .build())
                .build())) {
            temporal.newWorker("plans")
                    .registerWorkflowImplementationFactory(
                            Planning.class, () -> () -> result.completeAsync(planner, Runnable::run));
            temporal.start();
            temporal.getWorkflowClient()
                    .newWorkflowStub(
                            Planning.class,
                            WorkflowOptions.newBuilder().setTaskQueue("plans").build())
                    .plan();
        }
        return result.join();
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public void init(WorkflowOutboundCallsInterceptor outbound) {
                super.init(new WorkflowOutboundCallsInterceptorBase(outbound) {
                    @Override
                    public int getVersion(String id, int oldest, int newest) {
                        return Workflow.DEFAULT_VERSION;
                    }
                });
            }
        };
    }
}
