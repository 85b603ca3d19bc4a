package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.steps.MemberActivities;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Evicts members when the database reports that it is safe, and waits for them to come back. */
public record LiveMemberActivities(Clusters clusters) implements MemberActivities {

    @Override
    public boolean evict(Scope scope, List<PodId> pods, boolean outage) {
        LiveComponent live = clusters.component(scope);
        AtomicBoolean hookRan = new AtomicBoolean();
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        String names = Names.list(pods.stream().map(PodId::name).toList());
        return live.await("it to be safe to restart " + names, scope.limit(), snapshot -> {
            Component component = snapshot.component();
            List<Member> going = pods.stream()
                    .flatMap(id -> snapshot.state().pod(id).stream())
                    .filter(pod -> !Pods.terminating(pod))
                    .flatMap(pod -> component.member(Pods.name(pod)).stream())
                    .toList();
            if (going.isEmpty()) {
                return Finding.found(true);
            }
            Shutdowns.requireNoKill(scope, snapshot.state());
            // Members that were down when the plan was made may have recovered since. Recovered members are evicted one
            // at a time.
            List<Member> down = going.stream()
                    .filter(member -> member.health() == Health.DOWN)
                    .toList();
            List<Member> next = outage ? primaryLast(going) : down.isEmpty() ? going.subList(0, 1) : down;
            if ((!outage || othersAreBack(component, going))
                    && !component.hasFixedRoles()
                    && component.members().size() > 1
                    && component.doubt().isEmpty()
                    && next.stream().anyMatch(Member::leads)) {
                return Finding.found(false);
            }
            Optional<Pending> unsafe = new EvictionChecks(clusters, scope, live).whyNot(snapshot, next, outage);
            if (unsafe.isPresent()) {
                // The operator restarts replicas too. Fail early if one of those cannot start.
                if (component.workload().has(Workload.Trait.ROLLS_REPLICAS)) {
                    List<Member> others = new ArrayList<>(component.members());
                    others.removeAll(going);
                    failures.check(snapshot.state(), others);
                }
                return Finding.unless(unsafe);
            }
            List<Pod> nextPods = next.stream()
                    .map(member -> snapshot.state().requirePod(member.pod()))
                    .toList();
            if (scope.byRole() && pods.size() == 1 && component.includesFixedPrimary(namesOf(next))) {
                return Finding.unless(Evictions.whyForbidden(snapshot.state(), nextPods.get(0)), false);
            }
            if (!hookRan.getAndSet(true)) {
                if (outage || component.members().size() == 1) {
                    live.engine().restartHooks().beforeStopping(snapshot.state());
                } else {
                    live.engine().restartHooks().beforeReplacing(snapshot.state(), nextPods);
                }
            }
            Optional<Pending> refused = Evictions.evict(snapshot.state(), live.engine(), component, next);
            return refused.isEmpty() && next.size() < going.size()
                    ? Finding.notYet("the members are being restarted one at a time")
                    : Finding.unless(refused);
        });
    }

    @Override
    public @Nullable String awaitReplaced(Scope scope, List<PodId> pods) {
        LiveComponent live = clusters.component(scope);
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        List<String> names = pods.stream().map(PodId::name).toList();
        try (Shutdowns shutdowns = new Shutdowns(live.engine())) {
            Optional<String> warning = live.await(Names.list(names) + " to come back", scope.limit(), snapshot -> {
                shutdowns.follow(snapshot.state(), pods);
                List<Member> members = replacementsOf(snapshot, names);
                for (Member member : members) {
                    if (member.uid() != null && pods.contains(member.pod())) {
                        return Finding.notYet(member.name() + " is still terminating");
                    }
                }
                Optional<String> killed = shutdowns.record(snapshot.state(), members);
                Optional<String> startFailure = failures.check(snapshot.state(), members);
                speedUpRejoin(live, snapshot, members);
                Optional<String> rejoining = rejoin(live, snapshot, members);
                Optional<Pending> pending = rejoining
                        .or(() -> Member.firstProblem(members))
                        .map(seen -> after(startFailure, killed.isPresent() ? killed.get() + "; now " + seen : seen))
                        .or(() -> tooFresh(snapshot, members));
                if (pending.isEmpty()) {
                    pending = live.engine().restartHooks().afterReplacing(snapshot.state());
                }
                return Finding.unless(pending, killed);
            });
            return warning.orElse(null);
        }
    }

    @Override
    public void awaitMembers(Scope scope, List<String> names) {
        LiveComponent live = clusters.component(scope);
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        live.await(Names.list(names) + " to be healthy", scope.limit(), snapshot -> {
            List<Member> members = replacementsOf(snapshot, names);
            Optional<String> startFailure = failures.check(snapshot.state(), members);
            Optional<String> rejoining = rejoin(live, snapshot, members);
            return Finding.unless(
                    rejoining.or(() -> Member.firstProblem(members)).map(seen -> after(startFailure, seen)));
        });
    }

    @Override
    public void bootstrapGroup(Scope scope) {
        LiveComponent live = clusters.component(scope);
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        StallTimer progress = new StallTimer(scope.memberTimeout());
        live.await("the group of " + scope.component() + " to have a primary", scope.limit(), snapshot -> {
            Component component = snapshot.component();
            Optional<String> startFailure = failures.check(snapshot.state(), component.members());
            Optional<String> rejoining = rejoin(live, snapshot, component.members());
            Optional<Pending> pending = rejoining.or(component::roleProblem).map(seen -> after(startFailure, seen));
            if (pending.isPresent()) {
                progress.require(0, scope.component(), pending.get().reason());
            }
            return Finding.unless(pending);
        });
    }

    @Override
    public Component awaitHealthy(Scope scope, boolean upToDate, List<String> excused, Duration stall) {
        LiveComponent live = clusters.component(scope);
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        StallTimer progress = new StallTimer(stall);
        return live.await(scope.component() + " to be healthy", scope.limit(), snapshot -> {
            Component component = snapshot.component();
            List<Member> required = component.members().stream()
                    .filter(member -> !excused.contains(member.name()) && !(upToDate && member.outdated()))
                    .toList();
            Optional<String> startFailure = failures.check(snapshot.state(), required);
            if (upToDate) {
                requireSameTemplate(component);
            }
            Optional<String> rejoining = rejoin(live, snapshot, required);
            Optional<Pending> problem = rejoining
                    .or(() -> component.problemExcusing(excused))
                    .or(() -> Optional.ofNullable(component.workload().pending()))
                    .or(() -> component.members().stream()
                            .filter(member -> upToDate && member.outdated())
                            .map(member -> member.name() + " still runs the old template")
                            .findFirst())
                    .map(seen -> after(startFailure, seen));
            if (problem.isPresent()) {
                long healthy = required.stream().filter(Member::healthy).count();
                progress.require(healthy, scope.component(), problem.get().reason());
            } else if (upToDate) {
                problem = live.engine().restartHooks().afterReplacing(snapshot.state());
            }
            return Finding.unless(problem, component);
        });
    }

    /** Fails if members that dbops has replaced are outdated again. While it holds the rollout at OnDelete, nothing else would replace them. */
    private static void requireSameTemplate(Component component) {
        Workload workload = component.workload();
        List<String> outdated = component.namesWhere(member -> member.outdated() && member.healthy());
        boolean held = workload.heldRollout() != null
                && workload.revision() != null
                && workload.revision().onDelete();
        if (held && workload.pending() == null && !outdated.isEmpty()) {
            throw new PermanentFailure(
                    "someone else changed the pod template of " + workload.title() + " after dbops had restarted "
                            + Names.list(outdated) + "; try again when that deploy has finished");
        }
    }

    /** Appends a pod's startup failure, if any, to the wait's status. The failure's own advice then replaces "raise the timeout". */
    private static Pending after(Optional<String> startFailure, String seen) {
        return new Pending(startFailure.isEmpty() ? seen : Failures.cause(seen) + "; " + startFailure.get());
    }

    /** Runs the database's steps for rejoining the members to replication. Returns what is still awaited, or empty if nothing is. */
    private static Optional<String> rejoin(LiveComponent live, LiveComponent.Snapshot snapshot, List<Member> members) {
        Optional<Pending> pending =
                live.engine().restartHooks().rejoin(snapshot.state(), snapshot.component(), namesOf(members));
        return pending.map(Pending::reason);
    }
    /** Prompts restarted members to rejoin replication sooner. Errors are ignored, because this only saves time. */
    private static void speedUpRejoin(LiveComponent live, LiveComponent.Snapshot snapshot, List<Member> members) {
        try {
            if (members.stream().anyMatch(member -> member.ready() && member.health() == Health.AILING)) {
                live.engine().restartHooks().speedUpRejoin(snapshot.state(), namesOf(members));
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
        }
    }

    /** Sorts the primary last. A chart's preStop hook may trigger a failover, so the replicas are evicted first, leaving none to promote. */
    private static List<Member> primaryLast(List<Member> members) {
        return members.stream().sorted(Comparator.comparing(Member::leads)).toList();
    }

    /** In a restart of all members at once: whether only the primary is still to be evicted, and a replica is already back and could take over. */
    private static boolean othersAreBack(Component component, List<Member> going) {
        return going.size() == 1
                && component.workload().rollout() == Workload.ReplacedBy.BY_DBOPS
                && component.database().limitation(Limitation.NO_HANDOVER).isEmpty()
                && component.members().stream().anyMatch(member -> !member.leads() && member.ready());
    }

    /** Reports a member that has not yet been Ready for minReadySeconds, so that dbops waits as the StatefulSet controller would. */
    private static Optional<Pending> tooFresh(LiveComponent.Snapshot snapshot, List<Member> members) {
        Workload.Pacing pacing = snapshot.component().workload().pacing();
        if (pacing == null) {
            return Optional.empty();
        }
        int seconds = pacing.minReadySeconds();
        return members.stream()
                .flatMap(member -> snapshot.state().pod(member.name()).stream())
                .filter(pod -> Pods.ready(pod) && !Pods.readyFor(pod, Duration.ofSeconds(seconds)))
                .map(pod ->
                        new Pending(Pods.name(pod) + " has not yet been Ready for " + seconds + "s (minReadySeconds)"))
                .findFirst();
    }
    /** Returns the members that replace the named ones. A Deployment's new pods have new names, so its newest pods are taken as the replacements. */
    private static List<Member> replacementsOf(LiveComponent.Snapshot snapshot, List<String> names) {
        Component component = snapshot.component();
        boolean renamed = component.workload().rollout() == Workload.ReplacedBy.BY_DBOPS
                && snapshot.state().expected().isEmpty()
                && component.members().size() >= component.workload().replicas();
        Comparator<Pod> byAge =
                Comparator.comparing(pod -> String.valueOf(pod.getMetadata().getCreationTimestamp()));
        Iterator<Member> newest = snapshot.state().pods().stream()
                .filter(pod -> renamed && !names.contains(Pods.name(pod)))
                .sorted(byAge.reversed().thenComparing(Pods::ready))
                .flatMap(pod -> component.member(Pods.name(pod)).stream())
                .iterator();
        return names.stream()
                .map(name ->
                        component.member(name).orElseGet(() -> newest.hasNext() ? newest.next() : Member.absent(name)))
                .toList();
    }

    private static List<String> namesOf(List<Member> members) {
        return members.stream().map(Member::name).toList();
    }

    /** Fails a wait for several members if no further member becomes healthy within the time allowed for one (--member-timeout). */
    static final class StallTimer {
        private final Duration stall;
        private long best = -1;
        private Duration since = Duration.ZERO;

        StallTimer(Duration stall) {
            this.stall = stall;
        }

        void require(long healthy, String component, String seen) {
            if (healthy > best) {
                best = healthy;
                since = Heartbeat.spent();
            } else if (Heartbeat.spent().minus(since).compareTo(stall) > 0) {
                throw new PermanentFailure("waited " + Durations.format(stall) + " for the next member of " + component
                        + " to be healthy, but " + Failures.cause(seen) + Failures.NEXT
                        + Failures.advice(seen).orElse("if it is only slow, give a longer --member-timeout"));
            }
        }
    }
}
