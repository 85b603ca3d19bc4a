package dev.dbops.node;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Striped;
import dev.dbops.activities.Evictions;
import dev.dbops.activities.queue.LeaseQueueActivities;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.engine.Probes;
import dev.dbops.failure.Failures;
import dev.dbops.hold.Holds;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.operation.Target;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.time.Durations;
import dev.dbops.watch.AutoStart;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers evictions of the members of clusters annotated dbops.dev/drain=auto. It delays the primary's until a switchover is done, and a replica's
 * while that cannot be spared. A Deployment's only pod is restarted instead, if it has a volume. It never delays one for longer than
 * {@link #LONGEST_DELAY}, so it cannot wedge a node.
 */
public final class EvictionGuard {

    /** Less than the 15 minutes after which EKS gives up on a node. */
    public static final Duration LONGEST_DELAY = Duration.ofMinutes(10);

    /** How long the database may take to say how its members are. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(9);

    /** How long a verdict that came too late for one attempt is kept for the next. kubectl tries again after 5 seconds. */
    public static final Duration VERDICT_HOLDS = Duration.ofSeconds(7);

    /** How long a pod that was let go may still look healthy. */
    private static final Duration TIME_TO_LEAVE = VERDICT_HOLDS.plusSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(EvictionGuard.class);

    private final Clusters clusters;
    private final LeaseQueueActivities queues;
    private final AutoStart start;
    private final Striped<Lock> locks = Striped.lazyWeakLock(1024);

    public EvictionGuard(Clusters clusters, LeaseQueueActivities queues, AutoStart start) {
        this.clusters = clusters;
        this.queues = queues;
        this.start = start;
    }

    /** Returns what the eviction has to wait for, or empty if it may go ahead. Throws if Kubernetes or Temporal cannot be asked. */
    public Optional<Pending> review(EvictionRequest eviction) {
        Pod pod = Lookup.find(clusters.api().pods(), eviction.namespace(), eviction.pod())
                .filter(found -> !Pods.finished(found))
                .filter(found -> !Pods.terminating(found) || eviction.cutsShort(found, Instant.now()))
                .orElse(null);
        if (pod == null || Pods.controller(pod).isEmpty() || pod.getSpec().getNodeName() == null) {
            return Optional.empty();
        }
        DatabasesOnNode onNode = new DatabasesOnNode(clusters, pod.getSpec().getNodeName());
        ClusterRef ref =
                onNode.clusterOf(clusters, pod).filter(clusters::exists).orElse(null);
        ManagedCluster cluster = ref == null ? null : clusters.find(ref);
        if (ref == null || cluster == null || !CordonWatcher.optsIn(cluster.resources())) {
            return Optional.empty();
        }
        Optional<LiveComponent> component = clusters.components(ref, cluster).stream()
                .filter(each ->
                        Pods.names(onNode.podsOf(each.managed(), each.read())).contains(eviction.pod()))
                .findFirst();
        return component.flatMap(live -> inTurn(pod, live, cluster.resources().get(0)));
    }

    /** The members as they were at some time after {@code since}. Without a snapshot, {@code whyUnseen} says why. */
    private record Observation(Instant since, Optional<LiveComponent.Snapshot> snapshot, String whyUnseen) {}

    /** A drain evicts all its pods at once. One at a time, they need not find out by conflicts. */
    private Optional<Pending> inTurn(Pod pod, LiveComponent live, HasMetadata owner) {
        Observation seen = observe(pod, live, owner);
        Lock lock = locks.get(Pods.uid(owner));
        lock.lock();
        try {
            return decide(pod, live, seen, new EvictionLease(clusters.api(), owner, Instant.now()));
        } finally {
            lock.unlock();
        }
    }

    /** Leaves a cluster that is being changed alone. What it answered would be out of date when the change ends, and asking slows the change. */
    private Observation observe(Pod pod, LiveComponent live, HasMetadata owner) {
        Instant since = Instant.now();
        if (Pods.terminating(pod)) {
            return new Observation(
                    since,
                    Optional.empty(),
                    Pods.name(pod) + " is shutting down, and this eviction would shorten its grace period");
        }
        EvictionLease lease = new EvictionLease(clusters.api(), owner, since);
        Optional<String> busy = isOverdue(lease.attemptsOn(pod)) ? Optional.empty() : busyWith(pod, live, lease, since);
        if (busy.isPresent()) {
            return new Observation(since, Optional.empty(), busy.get());
        }
        Optional<LiveComponent.Snapshot> snapshot = Parallel.mapWithin(
                        TIME_TO_ANSWER,
                        List.of(live),
                        each -> Probes.ifResponds(each::snapshot),
                        slow -> Optional.<LiveComponent.Snapshot>empty())
                .get(0);
        return new Observation(since, snapshot, "not every member of its database answers");
    }

    private Optional<Pending> decide(Pod pod, LiveComponent live, Observation seen, EvictionLease lease) {
        EvictionLease.Attempts attempts = seen.snapshot()
                .map(snapshot -> snapshot.component().namesWhere(member -> !member.replicating()))
                .map(lease.attemptsOn(pod)::withDown)
                .orElse(lease.attemptsOn(pod));
        // An eviction that a PodDisruptionBudget will refuse must not count as one that happened, or end the attempts
        // to switch over.
        Supplier<Optional<Pending>> forbidden = Suppliers.memoize(() -> Evictions.whyForbidden(live.read(), pod))::get;
        if (isOverdue(attempts) && forbidden.get().isEmpty()) {
            LOG.warn(
                    "Letting the eviction of {}/{} through after {}{}",
                    Pods.namespace(pod),
                    Pods.name(pod),
                    Durations.format(LONGEST_DELAY),
                    barStaleReplicas(pod, live, seen)
                            .map(why -> ", although " + why)
                            .orElse(""));
            lease.save(attempts.allowed(Instant.now()));
            return Optional.empty();
        }
        EvictionRule.Verdict verdict = seen.snapshot()
                .map(snapshot -> busyWith(pod, live, lease, seen.since())
                        .<EvictionRule.Verdict>map(EvictionRule.Delay::new)
                        .orElseGet(() -> judge(pod, live, snapshot, attempts, lease)))
                .orElse(new EvictionRule.Delay(seen.whyUnseen()));
        Optional<Pending> conflict = Pending.of("another member is being evicted");
        Optional<Pending> pending;
        if (verdict instanceof EvictionRule.Restart && forbidden.get().isPresent()) {
            pending = forbidden.get();
        } else if (verdict instanceof EvictionRule.MakeWay way) {
            OperationRequest request = request(live, attempts, way);
            Optional<OperationStatus> last =
                    Optional.ofNullable(attempts.operation()).flatMap(started -> start.statusOf(started.id()));
            EvictionLease.Started next = attempts.due(
                            request.type(), live.cluster(), last.map(OperationStatus::finishedAt))
                    .orElse(null);
            if (next != null) {
                return lease.save(attempts.with(next)) ? Pending.of(makeWay(pod, way, next.id(), request)) : conflict;
            }
            pending = Pending.of(betweenOperations(
                    pod, way, requireNonNull(attempts.operation()).id(), last));
        } else if (verdict instanceof EvictionRule.Delay delay) {
            pending = Pending.of(delay.why());
        } else {
            pending = forbidden.get().or(() -> barStaleReplicas(pod, live, seen));
        }
        boolean saved = lease.save(pending.isEmpty() ? attempts.allowed(Instant.now()) : attempts);
        return saved || pending.isPresent() ? pending : conflict;
    }

    private static boolean isOverdue(EvictionLease.Attempts attempts) {
        return attempts.waited().compareTo(LONGEST_DELAY) >= 0;
    }

    /** Before a primary goes, keeps a replica that is away from being promoted in its place. Returns why that failed. */
    private static Optional<Pending> barStaleReplicas(Pod pod, LiveComponent live, Observation seen) {
        return seen.snapshot()
                .filter(snapshot -> snapshot.component().primaryOr("").equals(Pods.name(pod))
                        && snapshot.component().anyMember(member -> !member.leads() && !member.replicating()))
                .flatMap(snapshot -> Probes.<Optional<Pending>>attempt(
                        () -> {
                            live.engine().restartHooks().barStaleReplicas(snapshot.state(), pod);
                            return Optional.empty();
                        },
                        why -> Pending.of("a replica that is away could be promoted with stale data: " + why)));
    }

    private static String betweenOperations(
            Pod pod, EvictionRule.MakeWay way, String id, Optional<OperationStatus> status) {
        return Pods.name(pod) + " is still " + way.unchangedState() + " after the operation " + id
                + ", which will be tried again"
                + status.filter(ended -> ended.phase() == Phase.FAILED)
                        .map(failed -> ": " + Failures.cause(failed.message()))
                        .orElse("");
    }

    /** Returns the operation or the other eviction that is changing the cluster, or may have changed it after {@code since}. */
    private Optional<String> busyWith(Pod pod, LiveComponent live, EvictionLease lease, Instant since) {
        List<EvictionLease.Attempts> others = lease.othersThan(pod);
        // An operation is not in the queue at first, or while it waits for approval.
        Stream<String> started = Stream.concat(Stream.of(lease.attemptsOn(pod)), others.stream())
                .flatMap(each -> Stream.ofNullable(each.operation()))
                .map(EvictionLease.Started::id)
                .filter(start::isRunning);
        return Stream.concat(started, queues.readQueue(live.cluster()).stream())
                .findFirst()
                .map(id -> "the operation " + id + " is "
                        + start.statusOf(id)
                                .map(OperationStatus::hold)
                                .map(hold -> hold.explain(id))
                                .orElse("running"))
                .or(() -> others.stream()
                        .filter(each -> each.allowedSince(since.minus(TIME_TO_LEAVE)))
                        .findFirst()
                        .map(each -> each.pod() + " has just been evicted"));
    }

    private EvictionRule.Verdict judge(
            Pod pod,
            LiveComponent live,
            LiveComponent.Snapshot snapshot,
            EvictionLease.Attempts attempts,
            EvictionLease lease) {
        Component component = snapshot.component();
        Member member = component.member(Pods.name(pod)).orElse(null);
        if (member == null) {
            return new EvictionRule.Allow();
        }
        return EvictionRule.judge(
                component,
                member,
                live.engine().whyNotDown(snapshot.state(), component, List.of(member.name())),
                new EvictionSurvey(clusters.api(), live, snapshot)
                        .circumstances(member, attempts, lease.othersThan(pod)));
    }

    /** Ignores the maintenance window, since the evictor will not wait for it. */
    private static OperationRequest request(
            LiveComponent live, EvictionLease.Attempts attempts, EvictionRule.MakeWay way) {
        Options options = Options.DEFAULT
                .withReason(attempts.pod() + " is being evicted")
                .withHolds(Holds.NONE.withNow(true).withApprovalTimeout(LONGEST_DELAY));
        Target target = Target.of(
                live.cluster().namespace(),
                live.cluster().name(),
                live.managed().name());
        return way.request(target, options, attempts.pod());
    }

    private String makeWay(Pod pod, EvictionRule.MakeWay way, String id, OperationRequest request) {
        start.once(id, request, CordonWatcher.ANNOTATION);
        return way.underWay(Pods.name(pod), id);
    }
}
