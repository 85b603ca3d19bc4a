package dev.dbops.worker.access;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.managementcenter.StoreWorkflow;
import dev.dbops.manifest.ManifestRecordWorkflow;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import java.util.Set;

/** Under --require-operations, stops the short workflows that write to Kubernetes without being operations, unless the gateway signed them. */
public final class UnsignedWrites extends WorkerInterceptorBase {
    private static final Set<String> WRITERS =
            Set.of(StoreWorkflow.TYPE, "ApplyManagementCenter", ManifestRecordWorkflow.TYPE);

    private final LiveIdentityActivities identities;

    public UnsignedWrites(LiveIdentityActivities identities) {
        this.identities = identities;
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            @Override
            public ActivityOutput execute(ActivityInput input) {
                if (WRITERS.contains(Heartbeat.info().getWorkflowType())) {
                    identities.requireSignedIfDemanded();
                }
                return super.execute(input);
            }
        };
    }
}
