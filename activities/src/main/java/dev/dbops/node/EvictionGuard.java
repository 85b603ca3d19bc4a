package dev.dbops.node;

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
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.operation.Target;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Rescheduling;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.switchover.SwitchoverRequest;
import dev.dbops.time.Durations;
import dev.dbops.watch.AutoStart;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers evictions of the members of clusters annotated dbops.dev/drain=auto. It delays the primary's until a switchover is done, and a replica's
 * while that cannot be spared. It never delays one for longer than {@link #LONGEST_DELAY}, so it cannot wedge a node.
 */
public final class EvictionGuard {

    /** Less than the 15 minutes after which EKS gives up on a node. */
    public static final Duration LONGEST_DELAY = Duration.ofMinutes(10);

    /** How long the database may take to say how its members are. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(9);

    /** How long a pod that was let go may still look healthy. */
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(5);

    private static final Duration TIME_TO_RETURN = Duration.ofMinutes(5);

    /** How long a drain may take to get round to the other members on the primary's node. */
    private static final Duration TIME_FOR_NEIGHBOURS = Duration.ofSeconds(15);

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
    public Optional<Pending> review(String namespace, String name) {
        Pod pod = Lookup.find(clusters.api().pods(), namespace, name)
                .filter(found -> !Pods.terminating(found) && !Pods.finished(found))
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
                        Pods.names(onNode.podsOf(each.managed(), each.read())).contains(name))
                .findFirst();
        return component.flatMap(live -> inTurn(pod, live, cluster.resources().get(0)));
    }

    /** A drain evicts all its pods at once. One at a time, they need not find out by conflicts. */
    private Optional<Pending> inTurn(Pod pod, LiveComponent live, HasMetadata owner) {
        Optional<LiveComponent.Snapshot> snapshot = Parallel.mapWithin(
                        TIME_TO_ANSWER,
                        List.of(live),
                        each -> Probes.ifResponds(each::snapshot),
                        slow -> Optional.<LiveComponent.Snapshot>empty())
                .get(0);
        Lock lock = locks.get(Pods.uid(owner));
        lock.lock();
        try {
            Optional<Pending> pending =
                    decide(pod, live, snapshot, new EvictionLease(clusters.api(), owner, Instant.now()));
            snapshot.filter(any -> pending.isEmpty()).ifPresent(seen -> beforeLettingGo(pod, live, seen));
            return pending;
        } finally {
            lock.unlock();
        }
    }

    private static void beforeLettingGo(Pod pod, LiveComponent live, LiveComponent.Snapshot seen) {
        Component component = seen.component();
        if (component.primaryOr("").equals(Pods.name(pod))
                && component.anyMember(member -> !member.leads() && !member.replicating())) {
            live.engine().restartHooks().barStaleReplicas(seen.state(), pod);
        }
    }

    private Optional<Pending> decide(
            Pod pod, LiveComponent live, Optional<LiveComponent.Snapshot> snapshot, EvictionLease lease) {
        EvictionLease.Attempts attempts = lease.attemptsOn(pod);
        // An eviction that a PodDisruptionBudget will refuse must not count as one that happened, or end the attempts
        // to switch over.
        Supplier<Optional<Pending>> forbidden = Suppliers.memoize(() -> Evictions.whyForbidden(live.read(), pod))::get;
        if (Duration.between(attempts.first(), attempts.last()).compareTo(LONGEST_DELAY) >= 0
                && forbidden.get().isEmpty()) {
            LOG.warn(
                    "Letting the eviction of {}/{} through after {}",
                    Pods.namespace(pod),
                    Pods.name(pod),
                    Durations.format(LONGEST_DELAY));
            lease.save(attempts.allowed());
            return Optional.empty();
        }
        EvictionRule.Verdict verdict = busyWith(live, attempts, lease.othersThan(pod))
                .<EvictionRule.Verdict>map(EvictionRule.Delay::new)
                .orElseGet(() -> snapshot.map(seen -> judge(pod, live, seen, attempts, lease))
                        .orElse(new EvictionRule.Delay("its database does not answer")));
        Optional<Pending> conflict = Pending.of("another member is being evicted");
        if (verdict instanceof EvictionRule.SwitchOver move && attempts.switchoverIsDue()) {
            return lease.save(attempts.withSwitchover())
                    ? Pending.of(switchOver(live, attempts.withSwitchover(), move.candidate()))
                    : conflict;
        } else if (verdict instanceof EvictionRule.Allow && forbidden.get().isEmpty()) {
            return lease.save(attempts.allowed()) ? Optional.empty() : conflict;
        }
        lease.save(attempts);
        if (verdict instanceof EvictionRule.Delay delay) {
            return Pending.of(delay.why());
        }
        return verdict instanceof EvictionRule.Allow ? forbidden.get() : Pending.of(betweenSwitchovers(live, attempts));
    }

    private String betweenSwitchovers(LiveComponent live, EvictionLease.Attempts attempts) {
        String id = idOf(live, attempts);
        return attempts.pod() + " is still the primary after the operation " + id + ", which will be tried again"
                + start.statusOf(id)
                        .filter(status -> status.phase() == Phase.FAILED)
                        .map(status -> ": " + Failures.cause(status.message()))
                        .orElse("");
    }

    /** Returns the operation or the other eviction that is changing the cluster, whose members may then be otherwise than they were just seen. */
    private Optional<String> busyWith(
            LiveComponent live, EvictionLease.Attempts own, List<EvictionLease.Attempts> others) {
        Instant seenSince = own.last().minus(TIME_TO_ANSWER).minus(TIME_TO_LEAVE);
        // A switchover is not in the queue at first, or while it waits for approval.
        Stream<String> switchovers = Stream.concat(Stream.of(own), others.stream())
                .filter(each -> each.switchovers() > 0)
                .map(each -> idOf(live, each))
                .filter(start::isRunning);
        return Stream.concat(switchovers, queues.readQueue(live.cluster()).stream())
                .findFirst()
                .map(id -> "the operation " + id + " is "
                        + start.statusOf(id)
                                .map(OperationStatus::hold)
                                .map(hold -> hold.explain(id))
                                .orElse("running"))
                .or(() -> others.stream()
                        .filter(each -> each.allowedSince(seenSince))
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
        Instant lately = attempts.last().minus(TIME_TO_RETURN);
        Set<String> inTransit = new HashSet<>(Pods.namesWhere(
                snapshot.state().pods(),
                each -> Pods.terminating(each)
                        || Instant.parse(each.getMetadata().getCreationTimestamp())
                                .isAfter(lately)));
        lease.othersThan(pod).stream()
                .filter(each -> each.allowedSince(lately))
                .forEach(each -> inTransit.add(each.pod()));
        Set<String> nodes = component.members().stream()
                .flatMap(each -> Stream.ofNullable(each.node()))
                .collect(Collectors.toSet());
        boolean neighboursMayMove =
                Duration.between(attempts.first(), attempts.last()).compareTo(TIME_FOR_NEIGHBOURS) < 0
                        || lease.othersThan(pod).stream().anyMatch(each -> each.allowedAt() == null);
        return EvictionRule.judge(
                component,
                member,
                live.engine().whyNotDown(snapshot.state(), component, List.of(member.name())),
                new EvictionRule.Circumstances(
                        inTransit,
                        Nodes.cordonedAmong(clusters.api(), nodes),
                        neighboursMayMove,
                        new Rescheduling(snapshot.state(), live.engine(), component).whyStuck(member.name())));
    }

    /** Ignores the maintenance window, since the evictor will not wait for it. */
    private String switchOver(LiveComponent live, EvictionLease.Attempts attempts, Member candidate) {
        String id = idOf(live, attempts);
        Options options = Options.DEFAULT
                .withReason(attempts.pod() + " is being evicted")
                .withHolds(Holds.NONE.withNow(true).withApprovalTimeout(LONGEST_DELAY));
        Target target = Target.of(
                live.cluster().namespace(),
                live.cluster().name(),
                live.managed().name());
        start.once(
                id,
                new SwitchoverRequest(target, options, List.of(candidate.name()), null, List.of(attempts.pod())),
                CordonWatcher.ANNOTATION);
        return attempts.pod() + " is the primary; the operation " + id + " is switching over to " + candidate.name();
    }

    private static String idOf(LiveComponent live, EvictionLease.Attempts attempts) {
        return AutoStart.id(
                OperationType.SWITCHOVER, live.cluster(), attempts.uid() + attempts.first() + attempts.switchovers());
    }
}
