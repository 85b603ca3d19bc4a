package dev.dbops.worker;

import dev.dbops.attempt.Heartbeat;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import io.temporal.workflow.Workflow;
import org.jspecify.annotations.Nullable;

/** Names each thread after the id of the operation that it is running, so that every log line, even a library's, shows the id. */
final class LogTags extends WorkerInterceptorBase {
    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {

            @Override
            public ActivityOutput execute(ActivityInput input) {
                Thread thread = Thread.currentThread();
                String pooled = thread.getName();
                thread.setName(tag(Heartbeat.info().getWorkflowId()));
                try {
                    return super.execute(input);
                } finally {
                    thread.setName(pooled);
                }
            }
        };
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        String tag = tag(Workflow.getInfo().getWorkflowId());
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public void init(WorkflowOutboundCallsInterceptor outbound) {
                super.init(new WorkflowOutboundCallsInterceptorBase(outbound) {
                    @Override
                    public Object newChildThread(Runnable runnable, boolean detached, @Nullable String name) {
                        return super.newChildThread(runnable, detached, tag);
                    }
                });
            }

            @Override
            public Object newWorkflowMethodThread(Runnable runnable, @Nullable String name) {
                return super.newWorkflowMethodThread(runnable, tag);
            }

            @Override
            public Object newCallbackThread(Runnable runnable, @Nullable String name) {
                return super.newCallbackThread(runnable, tag);
            }
        };
    }

    /** Replaces control characters in a workflow id, which any Temporal client can choose, so that the id is safe to log. */
    private static String tag(@Nullable String id) {
        return String.valueOf(id).replaceAll("\\p{Cntrl}", " ");
    }
}
