package dev.dbops.activities;

import static dev.dbops.activities.LiveFailoverActivities.failover;
import static dev.dbops.activities.LiveFailoverActivities.follow;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.failover.Fence;
import dev.dbops.failover.FreshCopy;
import dev.dbops.failover.RejoinActivities;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.Failover;
import dev.dbops.spi.Rebuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets the members that a failover has fenced start again, as replicas. */
public record LiveRejoinActivities(Clusters clusters) implements RejoinActivities {
    @Override
    public Fences readFences(Scope scope, List<String> rejoining) {
        LiveComponent live = clusters.component(scope);
        LiveComponent.Snapshot snapshot = live.snapshot();
        Map<String, Fence> fences = new Fencing(snapshot.state()).fences();
        Optional<Failover> failover = live.engine().failover();
        Pod primary = snapshot.state().primaryPod(snapshot.component()).orElse(null);
        fences.forEach((member, fence) -> {
            if (primary != null && rejoining.contains(member)) {
                failover.flatMap(means -> means.rejoinObstacle(snapshot.state(), primary, fence.diverged()))
                        .ifPresent(obstacle -> {
                            throw new Refusal(member + " cannot rejoin: " + obstacle);
                        });
            }
        });
        return new Fences(fences, failover.map(Failover::freshCopy).orElse(FreshCopy.NEVER));
    }

    @Override
    public void removeFence(Scope scope, PodId id, Fence fence) {
        LiveComponent live = clusters.component(scope);
        live.await("the fence of " + id.name() + " to be removed", scope.limit(), snapshot -> {
            Optional<Pod> pod = snapshot.state().pod(id).filter(Pods::fenced);
            if (pod.isEmpty()) {
                return Finding.found(true);
            } else if (fence.promoted() != null
                    && snapshot.component().primary().isEmpty()) {
                return Finding.notYet(scope.component() + " has no primary");
            }
            readmit(live, snapshot, fence, false);
            new Fencing(snapshot.state()).remove(pod.get());
            return Finding.found(true);
        });
    }

    @Override
    public @Nullable PodId copyAgain(Scope scope, String name, Fence fence, String key) {
        LiveComponent live = clusters.component(scope);
        String container = live.engine().container();
        Optional<PodId> emptied = live.await(name + " to start", scope.limit(), snapshot -> {
            ComponentState state = snapshot.state();
            Component seen = snapshot.component();
            Member member = seen.member(name).orElseThrow();
            Pod pod = state.pod(name).filter(each -> !Pods.terminating(each)).orElse(null);
            Pod primary = state.primaryPod(seen).filter(each -> !member.leads()).orElse(null);
            if (pod == null || primary == null) {
                return Finding.notYet(seen.roleProblem().orElse(member.condition()));
            }
            Rebuilder.Replica replica = new Rebuilder.Replica(state, seen, pod, primary, key);
            if (replica.debugContainer().started()) {
                return Finding.unless(replica.debugContainer().unfinished(), Optional.of(member.pod()));
            }
            readmit(live, snapshot, fence, false);
            boolean always = failover(live, snapshot).freshCopy() == FreshCopy.ALWAYS;
            boolean responds = state.answering(seen).contains(pod);
            if (!(always && responds) && (responds || Pods.restarts(pod, container) == 0)) {
                return always
                        ? Finding.notYet(member.condition())
                        : Finding.unless(follow(live, snapshot, List.of(name)), Optional.<PodId>empty());
            }
            Rebuilder rebuilder =
                    live.engine().rebuilder(seen.database().topology()).orElseThrow();
            rebuilder.obstacle(replica).ifPresent(obstacle -> {
                throw new PermanentFailure("cannot give " + name + " a fresh copy of the data: " + obstacle);
            });
            rebuilder.discard(replica);
            return responds
                    ? Finding.found(Optional.of(member.pod()))
                    : Finding.notYet("its old data is being deleted");
        });
        return emptied.orElse(null);
    }

    @Override
    public void awaitRejoined(Scope scope, String name, Fence fence, String primaryName) {
        LiveComponent live = clusters.component(scope);
        awaitMember(scope, live, name, snapshot -> {
            readmit(live, snapshot, fence, false);
            Member member = snapshot.component().member(name).orElseThrow();
            // A member that comes back believing that it is still primary must be told otherwise at once.
            if (snapshot.component().namesWhere(Member::leads).containsAll(List.of(name, primaryName))) {
                return failover(live, snapshot)
                        .follow(
                                snapshot.state(),
                                snapshot.state().pod(primaryName).orElseThrow(),
                                member)
                        .or(() -> Pending.of(name + " claims to be primary"));
            }
            Optional<Pending> pending = follow(live, snapshot, List.of(name))
                    .or(() -> member.replicating() ? Optional.empty() : Pending.of(member.condition()));
            if (pending.isEmpty()) {
                readmit(live, snapshot, fence, true);
            }
            return pending;
        });
    }
    /** Waits for something of a member whose fence was removed, and gives up early if its new pod cannot start. */
    private static void awaitMember(
            Scope scope, LiveComponent live, String name, Function<LiveComponent.Snapshot, Optional<Pending>> check) {
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        live.waitFor(name + " to rejoin", scope.limit(), "and if it cannot, use dbops rebuild --member " + name)
                .until(() -> {
                    LiveComponent.Snapshot snapshot = live.snapshot();
                    Optional<String> failing = failures.check(
                            snapshot.state(),
                            snapshot.component()
                                    .membersWhere(member -> member.name().equals(name)));
                    return Finding.unless(check.apply(snapshot)
                            .map(pending -> failing.map(Pending::new).orElse(pending)));
                });
    }

    private static void readmit(LiveComponent live, LiveComponent.Snapshot snapshot, Fence fence, boolean follows) {
        Optional<Pod> primary = snapshot.state().primaryPod(snapshot.component());
        if (fence.membership() != null && primary.isPresent()) {
            failover(live, snapshot).readmit(snapshot.state(), primary.get(), fence.membership(), follows);
        }
    }
}
