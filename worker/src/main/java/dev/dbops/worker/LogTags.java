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

/** Names a thread after the operation that it works for. The log prints the name, so a library's lines get the id too. */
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

    /** A workflow id that another program chose may contain control characters. */
    private static String tag(@Nullable String id) {
        return String.valueOf(id).replaceAll("\\p{Cntrl}", " ");
    }
}
