package dev.dbops.activities;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.failover.FailoverActivities;
import dev.dbops.failover.FailoverPlanner;
import dev.dbops.failover.Fence;
import dev.dbops.failover.Outage;
import dev.dbops.failover.Promotion;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.Failover;
import dev.dbops.spi.ManagedCluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The parts of a failover that are the same for every database. {@link Failover} has the database-specific ones. */
public record LiveFailoverActivities(Clusters clusters) implements FailoverActivities {
    @Override
    public Outage assess(ClusterRef cluster, String component) {
        ManagedCluster found = clusters.find(cluster);
        LiveComponent live =
                new LiveComponent(clusters.kubernetes(), cluster, found.component(component), false, false);
        Workload workload = live.read().workload();
        if (workload.owner() != null
                || workload.has(Workload.Trait.OPERATED)
                || workload.rollout() == Workload.ReplacedBy.BY_OPERATOR) {
            throw refusal(
                    component,
                    "it is run by " + requireNonNullElse(workload.owner(), found.platform())
                            + ", which decides who is primary and replaces the pods itself; fail over through that operator");
        }
        return assess(live, live.snapshot());
    }

    private static Outage assess(LiveComponent live, LiveComponent.Snapshot snapshot) {
        Component seen = snapshot.component();
        Failover failover = failover(live, snapshot);
        List<String> primaries = seen.namesWhere(Member::leads);
        if (!primaries.isEmpty()) {
            throw refusal(
                    seen.name(),
                    seen.doubt()
                            .filter(doubt -> primaries.size() > 1)
                            .orElse(primaries.get(0)
                                    + " is primary, and answers; to move the primary, use dbops switchover"));
        }
        Survivors survivors = failover.survivors(snapshot.state(), seen);
        Fencing fencing = new Fencing(snapshot.state());
        return new Outage(
                seen,
                survivors,
                fencing.obstacles(seen.memberNames()),
                Pods.names(snapshot.state().pods().stream()
                        .filter(pod -> crashes(pod, live.engine().container()))
                        .toList()),
                List.copyOf(fencing.fences().keySet()));
    }

    @Override
    public void fence(Scope scope, Promotion promotion) {
        LiveComponent live = clusters.component(scope);
        LiveComponent.Snapshot snapshot = live.snapshot();
        // An earlier attempt that has begun to fence has made this check, and has changed what the survivors see.
        if (new Fencing(snapshot.state()).fences().values().stream().noneMatch(LiveFailoverActivities::isOwn)) {
            FailoverPlanner.requireUnchanged(assess(live, snapshot), promotion);
        }
        Pod candidate = snapshot.state().requirePod(promotion.candidate());
        Map<String, Fence> fences = new LinkedHashMap<>();
        for (String member : promotion.fenced()) {
            String membership = failover(live, snapshot)
                    .membership(snapshot.state(), candidate, member)
                    .orElse(null);
            fences.put(member, new Fence(operation(), promotion.diverged().contains(member), null, membership));
        }
        live.waitFor(Names.list(promotion.fenced()) + " to stop", scope.limit()).until(() -> {
            Fencing fencing = new Fencing(live.read());
            List<Pending> pending = new ArrayList<>();
            fences.forEach((member, fence) -> fencing.fence(member, fence).ifPresent(pending::add));
            return Finding.unless(pending.stream().findFirst());
        });
    }

    @Override
    public List<String> undoFences(Scope scope) {
        LiveComponent.Snapshot snapshot = clusters.component(scope).snapshot();
        Fencing fencing = new Fencing(snapshot.state());
        List<String> kept = new ArrayList<>();
        fencing.fences().forEach((member, fence) -> {
            if (!isOwn(fence)) {
                return;
            }
            if (fence.promoted() == null && !snapshot.component().anyMember(Member::leads)) {
                fencing.remove(snapshot.state().pod(member).orElseThrow());
            } else {
                kept.add(member);
            }
        });
        return kept;
    }

    @Override
    public void commit(Scope scope, Promotion promotion) {
        LiveComponent live = clusters.component(scope);
        LiveComponent.Snapshot snapshot = live.snapshot();
        if (newPrimary(snapshot.component(), promotion).isEmpty()) {
            Outage now = assess(live, snapshot);
            // What the survivors say of the fenced members no longer matters: those are known to have stopped.
            FailoverPlanner.requireUnchanged(promotion.fenced().isEmpty() ? now : now.withoutObstacle(), promotion);
        }
        Fencing fencing = new Fencing(snapshot.state());
        Map<String, Fence> fences = fencing.fences();
        for (String member : promotion.fenced()) {
            Fence fence = fences.get(member);
            if (fence == null) {
                throw new PermanentFailure("someone has removed the fence of " + member + ", so nothing was promoted");
            }
            fencing.record(
                    snapshot.state().pod(member).orElseThrow(),
                    new Fence(
                            fence.operation(),
                            fence.diverged() || promotion.diverged().contains(member),
                            promotion.candidate().name(),
                            fence.membership()));
        }
    }

    @Override
    public String promote(Scope scope, Promotion promotion) {
        LiveComponent live = clusters.component(scope);
        String name = promotion.candidate().name();
        return live.await(name + " to become primary", scope.limit(), snapshot -> {
            Optional<String> primary = newPrimary(snapshot.component(), promotion);
            if (primary.isPresent() && !primary.get().equals(name)) {
                return Finding.found(primary.get());
            }
            Pod candidate = snapshot.state().requirePod(promotion.candidate());
            return Finding.unless(
                    failover(live, snapshot).promote(snapshot.state(), candidate, promotion.followers()), name);
        });
    }

    @Override
    public List<String> awaitFollowers(Scope scope, List<String> survivors) {
        LiveComponent live = clusters.component(scope);
        Wait wait = live.waitFor(
                "the new primary to take writes, and the others to follow it",
                scope.limit(),
                "and use dbops rebuild on a replica that cannot follow");
        return wait.until(() -> {
            LiveComponent.Snapshot snapshot = live.snapshot();
            Optional<Pending> pending = follow(live, snapshot, survivors);
            if (pending.isPresent()) {
                return Finding.notYet(pending.get().reason());
            }
            Survey survey = requireNonNull(live.survey(snapshot).survey());
            Finding<List<String>> writes = LivePostconditionActivities.takesWrites(scope, survey);
            if (!(writes instanceof Finding.Found<List<String>> found)) {
                return writes;
            }
            Stream<String> remaining = Stream.concat(
                    snapshot.component().doubt().stream(),
                    survey.hazards(HazardCode.SLOW_PROMOTION).stream().map(Hazard::message));
            return Finding.found(
                    Stream.concat(found.value().stream(), remaining).toList());
        });
    }

    /** Points each of the members at the primary, and returns what is still awaited. */
    static Optional<Pending> follow(LiveComponent live, LiveComponent.Snapshot snapshot, List<String> members) {
        Component seen = snapshot.component();
        Pod primary = snapshot.state().primaryPod(seen).orElse(null);
        if (primary == null) {
            return seen.roleProblem().map(Pending::new);
        }
        List<Pending> pending = new ArrayList<>();
        for (Member member : seen.membersWhere(each -> members.contains(each.name()) && !each.leads())) {
            failover(live, snapshot).follow(snapshot.state(), primary, member).ifPresent(pending::add);
        }
        return pending.stream().findFirst();
    }

    /** Returns the primary, if there is one by now. Fails if the database has itself promoted a member that the plan does not allow. */
    private static Optional<String> newPrimary(Component seen, Promotion promotion) {
        String candidate = promotion.candidate().name();
        for (String primary : seen.namesWhere(Member::leads)) {
            if (!primary.equals(candidate) && !promotion.alternatives().contains(primary)) {
                throw new PermanentFailure(primary + " has become primary by itself, before " + candidate
                        + " could be promoted" + Failures.NEXT + "to move the primary, use dbops switchover");
            }
        }
        return seen.primary().map(Member::name);
    }

    static Failover failover(LiveComponent live, LiveComponent.Snapshot snapshot) {
        Component seen = snapshot.component();
        Optional<Failover> failover = live.engine().failover();
        if (seen.replicas() == 0) {
            throw refusal(seen.name(), "it is stopped; use dbops start");
        } else if (failover.isEmpty() || !seen.hasRoles() || seen.hasFixedRoles()) {
            String advice = seen.database().topology() == Topology.QUORUM
                    ? "; restore its majority with the database's own disaster recovery"
                    : "";
            throw refusal(
                    seen.name(),
                    seen.database()
                                    .limitation(Limitation.NO_HANDOVER)
                                    .orElse("its engine is " + seen.database().engine())
                            + ", and dbops fails over only Patroni, Redis Sentinel, MongoDB replica sets and MySQL Group Replication"
                            + advice);
        } else if (!(snapshot.state().resource() instanceof StatefulSet)) {
            throw refusal(seen.name(), "dbops can fence only the pods of a StatefulSet");
        }
        return failover.get();
    }

    /** Whether the container is in a crash loop, and so runs only for moments. The kubelet waits at most five minutes between them. */
    private static boolean crashes(Pod pod, String container) {
        Instant lately = Instant.now().minus(Duration.ofMinutes(6));
        return !Pods.ready(pod)
                && Pods.restarts(pod, container) > 1
                && Pods.statuses(pod, container)
                        .flatMap(status -> Pods.lastExit(status).stream())
                        .anyMatch(exit -> exit.getFinishedAt() != null
                                && Instant.parse(exit.getFinishedAt()).isAfter(lately));
    }

    private static boolean isOwn(Fence fence) {
        return fence.operation().equals(operation());
    }

    private static String operation() {
        return requireNonNull(Heartbeat.info().getWorkflowId());
    }

    private static Refusal refusal(String component, String why) {
        return new Refusal("cannot fail " + component + " over: " + why);
    }
}
