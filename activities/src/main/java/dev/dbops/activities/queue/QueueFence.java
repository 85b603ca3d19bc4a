package dev.dbops.activities.queue;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.LostPlace;
import dev.dbops.platform.Clusters;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.metadata.POJOActivityInterfaceMetadata;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lets an activity act on a cluster only while its workflow run is at the front of that cluster's queue. The workflow cannot check this itself:
 * after a Temporal workflow reset, its history says that it joined the queue, although a different run did.
 */
public final class QueueFence extends WorkerInterceptorBase {
    private final Clusters clusters;
    private final Set<String> exempt;

    /** Activities marked {@link OutsideTheQueue} in their interfaces are exempt. */
    public QueueFence(Clusters clusters, List<Object> activities) {
        this.clusters = clusters;
        this.exempt = activities.stream()
                .flatMap(each -> Stream.of(each.getClass().getInterfaces()))
                .flatMap(type -> POJOActivityInterfaceMetadata.newInstance(type).getMethodsMetadata().stream())
                .filter(method -> method.getMethod().isAnnotationPresent(OutsideTheQueue.class))
                .map(method -> method.getActivityTypeName())
                .collect(Collectors.toSet());
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            @Override
            public ActivityOutput execute(ActivityInput input) {
                Object first = input.getArguments().length == 0 ? null : input.getArguments()[0];
                Object subject = first instanceof Scope scope ? scope.cluster() : first;
                if (subject instanceof ClusterRef cluster
                        && !exempt.contains(Heartbeat.info().getActivityType())) {
                    Heartbeat.guardWith(() -> requireFront(cluster));
                }
                return super.execute(input);
            }
        };
    }

    private void requireFront(ClusterRef cluster) {
        String run = Heartbeat.runId().orElseThrow();
        if (new QueueLease(clusters.api(), cluster).read().positionOf(run) != 0
                && QueueLease.toJoin(clusters, cluster).read().positionOf(run) != 0) {
            throw new LostPlace();
        }
    }
}
