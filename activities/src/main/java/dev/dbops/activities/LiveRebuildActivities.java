package dev.dbops.activities;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.component.DebugContainer;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.DataSafety;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.rebuild.RebuildActivities;
import dev.dbops.rebuild.RebuildPlanner;
import dev.dbops.spi.Engine;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The steps of rebuilding a replica that are the same for every database. {@link Rebuilder} has the database-specific steps. */
public record LiveRebuildActivities(Clusters clusters) implements RebuildActivities {
    /** A pod annotation that names the rebuild which wiped the pod's data, so that a retry does not wipe the newly copied data too. */
    private static final String DISCARDED_BY = "dbops.dev/discarded-by";

    @Override
    public String requireMeans(Scope scope, String member) {
        LiveComponent live = clusters.component(scope);
        LiveComponent.Snapshot snapshot = live.snapshot();
        Rebuilder rebuilder = rebuilder(live, snapshot);
        Optional<Obstacle> obstacle = snapshot.state()
                .pod(member)
                .filter(Pods::fenced)
                .map(fenced -> new Obstacle("a failover has fenced it; first use dbops failover --rejoin " + member))
                .or(() -> RebuildPlanner.obstacle(snapshot.component(), member))
                .or(() -> rebuilder.obstacle(
                        replica(snapshot, snapshot.state().pod(member).orElseThrow(), "")));
        if (obstacle.isPresent()) {
            throw new Refusal("cannot rebuild " + member + ": " + obstacle.get());
        }
        return rebuilder.means();
    }

    @Override
    public void awaitSafeToDiscard(Scope scope, PodId pod) {
        LiveComponent live = clusters.component(scope);
        String awaited = "it to be safe to discard the data of " + pod.name();
        live.await(awaited, scope.limit(), snapshot -> Finding.unless(whyNotDiscard(scope, live, snapshot, pod)));
    }

    @Override
    public void discardData(Scope scope, PodId id, String key) {
        LiveComponent live = clusters.component(scope);
        live.await("the data of " + id.name() + " to be discarded", scope.limit(), snapshot -> {
            Pod pod = snapshot.state().requirePod(id);
            DebugContainer debugContainer =
                    new DebugContainer(snapshot.state(), pod, live.engine().container(), key);
            if (debugContainer.started()) {
                return Finding.unless(debugContainer.unfinished());
            } else if (Pods.hasAnnotation(pod, DISCARDED_BY, key)) {
                return Finding.found(true);
            }
            Optional<Pending> unsafe = whyNotDiscard(scope, live, snapshot, id)
                    .or(() -> rebuilder(live, snapshot)
                            .obstacle(replica(snapshot, pod, key))
                            .map(obstacle -> new Pending(obstacle.reason())));
            if (unsafe.isPresent()) {
                return Finding.notYet(unsafe.get().reason());
            }
            try {
                rebuilder(live, snapshot).discard(replica(snapshot, pod, key));
            } catch (IllegalStateException unanswered) {
                // Keep waiting for the unresponsive member, since only a user may declare it hung (dbops.dev/hung).
                Pending doubt = Disruption.uncertainty(snapshot.component()).orElseThrow(() -> unanswered);
                return Finding.notYet(doubt.reason());
            }
            Patch.merge(snapshot.state().api().resource(pod), (now, patch) -> patch.annotate(DISCARDED_BY, key));
            return Finding.notYet("dbops has begun to discard the data, and has yet to confirm that it is gone");
        });
    }

    @Override
    public void startAfresh(Scope scope, PodId id) {
        LiveComponent live = clusters.component(scope);
        live.await("the pod of " + id.name() + " to be replaced", scope.limit(), snapshot -> {
            Optional<Pod> stale = snapshot.state()
                    .pod(id)
                    .filter(pod -> !Pods.terminating(pod))
                    .filter(pod -> rebuilder(live, snapshot).needsNewPod()
                            || Pods.markedHung(pod)
                            || !Pods.running(pod, live.engine().container()));
            if (stale.isEmpty()) {
                return Finding.found(true);
            }
            Member member = requireNoPrimary(snapshot.component(), id.name());
            return Finding.unless(
                    Evictions.evict(snapshot.state(), live.engine(), snapshot.component(), List.of(member)));
        });
    }

    @Override
    public String awaitCopy(Scope scope, String name, List<String> others) {
        LiveComponent live = clusters.component(scope);
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        Wait wait = live.waitFor(
                name + " to finish copying the data", scope.limit(), "and give a large copy a longer --timeout");
        return wait.until(() -> {
            LiveComponent.Snapshot snapshot = live.snapshot();
            Component component = snapshot.component();
            Member member = component.members().stream()
                    .filter(each -> !others.contains(each.name()))
                    .max(Comparator.comparing(Member::healthy))
                    .orElse(Member.absent(name));
            if (member.healthy()) {
                return Finding.found(member.name());
            }
            Optional<String> startFailure = failures.check(snapshot.state(), List.of(member));
            String seen = snapshot.state()
                    .upstreamPod(component)
                    .flatMap(primary -> rebuilder(live, snapshot).followCopy(snapshot.state(), primary, member.name()))
                    .map(progress -> member.name() + " " + progress)
                    .orElse(member.condition());
            return Finding.notYet(
                    startFailure.map(earlier -> seen + "; " + earlier).orElse(seen));
        });
    }

    /** Returns the reason that the member's data cannot be wiped yet, or empty. Honours PodDisruptionBudgets, since wiping takes the member down. */
    private static Optional<Pending> whyNotDiscard(
            Scope scope, LiveComponent live, LiveComponent.Snapshot snapshot, PodId id) {
        Component component = snapshot.component();
        Pod pod = snapshot.state().requirePod(id);
        Member member = requireNoPrimary(component, id.name());
        Optional<Obstacle> obstacle = RebuildPlanner.obstacle(component, id.name());
        if (obstacle.isPresent()) {
            return Pending.of(obstacle.get().reason());
        }
        Component withoutIt = RebuildPlanner.givenUp(component, id.name());
        Optional<Pending> unsafe = live.engine().whyNotDown(snapshot.state(), withoutIt, List.of(id.name()));
        if (unsafe.isEmpty() && !scope.accepts(HazardCode.DATA_LOSS)) {
            unsafe = DataSafety.ofDiscarding(live.survey(snapshot), id.name()).map(loss -> new Pending(loss.explain()));
        }
        if (unsafe.isEmpty() && member.ready() && !live.engine().hasEmptyDisruptionBudget(snapshot.state())) {
            unsafe = Evictions.whyForbidden(snapshot.state(), pod);
        }
        return unsafe;
    }

    private static Member requireNoPrimary(Component component, String name) {
        Member member = component.member(name).orElseThrow();
        if (member.leads()) {
            throw new PermanentFailure(name + " has meanwhile become the primary" + Failures.NEXT
                    + "move the primary to another member with dbops switchover, then rebuild again");
        }
        return member;
    }

    private static Replica replica(LiveComponent.Snapshot snapshot, Pod pod, String key) {
        Pod primary = snapshot.state()
                .upstreamPod(snapshot.component())
                .orElseThrow(() -> new IllegalStateException("the primary has just been replaced"));
        return new Replica(snapshot.state(), snapshot.component(), pod, primary, key);
    }

    private static Rebuilder rebuilder(LiveComponent live, LiveComponent.Snapshot snapshot) {
        Engine engine = live.engine();
        String message = "dbops cannot rebuild a member of " + live.managed().name() + ": its engine, '" + engine.name()
                + "', has no way to copy the data again";
        return engine.rebuilder(snapshot.component().database().topology()).orElseThrow(() -> new Refusal(message));
    }
}
