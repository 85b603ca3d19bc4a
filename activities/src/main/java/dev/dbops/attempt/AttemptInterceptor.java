package dev.dbops.attempt;

import io.temporal.activity.ActivityExecutionContext;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.failure.ApplicationFailure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up each activity's heartbeat, and decides which of its errors are retried. */
public final class AttemptInterceptor extends WorkerInterceptorBase {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptInterceptor.class);

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private @Nullable ActivityExecutionContext activity;

            @Override
            public void init(ActivityExecutionContext context) {
                activity = context;
                super.init(context);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                ActivityExecutionContext context = Objects.requireNonNull(activity);
                try {
                    return Heartbeat.during(context, () -> super.execute(input));
                } catch (RuntimeException fault) {
                    RuntimeException translated = Faults.translate(fault);
                    if (translated instanceof ApplicationFailure && !(fault instanceof ApplicationFailure)) {
                        LOG.warn("{}: {}", context.getInfo().getActivityType(), Faults.describe(fault));
                        LOG.debug("The fault in full", fault);
                    }
                    throw translated;
                }
            }
        };
    }
}
