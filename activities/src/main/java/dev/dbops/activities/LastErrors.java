package dev.dbops.activities;

import dev.dbops.cluster.Scope;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.settings.LiveSettingsActivities;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds the database's own last error to a failure during which a member is unwell. A rollback may be about to replace that pod, and its log with it. */
public final class LastErrors extends WorkerInterceptorBase {
    private static final Logger LOG = LoggerFactory.getLogger(LastErrors.class);
    private static final int LINES = 200;

    /** The most telling first. */
    private static final List<Pattern> SIGNS = Stream.of(
                    "FATAL|PANIC|\"(fatal|panic)\"", "(?i)\\b(error|failed|cannot|can't|not found)\\b", "\\S")
            .map(Pattern::compile)
            .toList();

    /** Lines about a client's statement, which may quote its data, and those that every start and stop prints. */
    private static final Pattern BESIDE_THE_POINT = Pattern.compile(
            "(ERROR|STATEMENT|DETAIL|QUERY|CONTEXT):  |statement: |^\\s|the database system is|terminating \\w+( process)? due to administrator");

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

    static Optional<String> lastError(String log) {
        List<String> lines =
                log.lines().filter(BESIDE_THE_POINT.asPredicate().negate()).toList();
        return SIGNS.stream()
                .flatMap(sign -> lines.stream().filter(sign.asPredicate()).reduce((earlier, later) -> later).stream())
                .findFirst();
    }

    private PermanentFailure explain(Scope scope, PermanentFailure failure) {
        String message = String.valueOf(failure.getMessage());
        try {
            LiveComponent.Look look = clusters.component(scope).look();
            return look.component().members().stream()
                    .filter(member -> !member.healthy())
                    .sorted(Comparator.comparing(member -> !member.cannotStart()))
                    .flatMap(member -> look.site().state().pod(member.name()).stream())
                    .findFirst()
                    .flatMap(pod -> quote(
                            scope,
                            pod,
                            Pods.failingContainer(pod)
                                    .orElse(look.component().database().container())))
                    .map(words -> new PermanentFailure(message + ". " + words))
                    .orElse(failure);
        } catch (RuntimeException unreadable) {
            LOG.debug("No log could be read", unreadable);
            return failure;
        }
    }

    private Optional<String> quote(Scope scope, Pod pod, String container) {
        KubernetesClient api = clusters.kubernetes().api();
        return lastError(Pods.log(api, pod, container, LINES))
                .map(line -> LiveSettingsActivities.withoutSavedSecrets(api, scope.cluster(), line))
                .map(line -> "The log of " + Pods.name(pod) + " says: "
                        + Redactor.of(api, pod).line(line));
    }
}
