package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds the database's last logged error to a failure that names an unhealthy member, before a rollback replaces the pod and its log. */
public final class LastErrors extends WorkerInterceptorBase {
    private static final Logger LOG = LoggerFactory.getLogger(LastErrors.class);

    /** How far before the activity's start to search the database's log for errors. */
    private static final Duration LEAD_TIME = Duration.ofMinutes(2);

    private static final Pattern WORD = Pattern.compile("[a-z0-9]+([-.]+[a-z0-9]+)*");

    private final Clusters clusters;

    public LastErrors(Clusters clusters) {
        this.clusters = clusters;
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            @Override
            public ActivityOutput execute(ActivityInput input) {
                try {
                    return super.execute(input);
                } catch (PermanentFailure failure) {
                    if (input.getArguments().length > 0 && input.getArguments()[0] instanceof Scope scope) {
                        throw explain(scope, failure);
                    }
                    throw failure;
                }
            }
        };
    }

    /** Returns the first unhealthy member named in an error message. In "waited for X, but Y", a member named in Y is preferred. */
    static Optional<String> blamed(String cause, List<String> unhealthy) {
        int seen = cause.indexOf(", but ");
        String text = seen < 0 ? cause : cause.substring(seen) + " " + cause.substring(0, seen);
        return WORD.matcher(text)
                .results()
                .map(MatchResult::group)
                .filter(unhealthy::contains)
                .findFirst();
    }

    private PermanentFailure explain(Scope scope, PermanentFailure failure) {
        String message = String.valueOf(failure.getMessage());
        if (message.contains("'kubectl logs ")) {
            return failure;
        }
        try {
            LiveComponent.Snapshot snapshot = clusters.component(scope).snapshot();
            return blamed(Failures.cause(message), snapshot.component().unhealthyNames())
                    .flatMap(snapshot.state()::pod)
                    .flatMap(pod -> withLog(
                            message, pod, snapshot.component().database().container()))
                    .map(PermanentFailure::new)
                    .orElse(failure);
        } catch (RuntimeException unreadable) {
            LOG.debug("The members could not be read", unreadable);
            return failure;
        }
    }

    /** Returns the message with the container's logged errors and a kubectl logs command added, or empty if the container has never run. */
    private Optional<String> withLog(String message, Pod pod, String database) {
        String container = Pods.failingContainer(pod).orElse(database);
        if (!Pods.hasRun(pod, container)) {
            return Optional.empty();
        }
        Optional<String> errors = errors(pod, container);
        String read = "read " + PodLogs.command(pod, container)
                + (errors.isPresent() ? "" : ", or the server's log file if it writes one");
        String quote = errors.isPresent() ? ". The log of " + Pods.name(pod) + " says: " + errors.get() : "";
        String advice = Failures.advice(message).map(more -> "; " + more).orElse("");
        return Optional.of(Failures.cause(message) + quote + Failures.NEXT + read + advice);
    }

    private Optional<String> errors(Pod pod, String container) {
        try {
            Duration recent = Heartbeat.spentInAll().plus(LEAD_TIME);
            return PodLogs.fatalErrors(clusters.api(), pod, container, recent);
        } catch (KubernetesClientException unreadable) {
            LOG.debug("The log of {} could not be read: {}", Pods.name(pod), Faults.describe(unreadable));
            return Optional.empty();
        }
    }
}
