package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Failures;
import dev.dbops.hazard.DataSafety;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.steps.MemberActivities;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Evicts members when the database says that it is safe, and watches them come back. */
public record LiveMemberActivities(Clusters clusters) implements MemberActivities {

    @Override
    public boolean evict(Scope scope, List<PodId> pods, boolean outage) {
        LiveComponent live = clusters.component(scope);
        AtomicBoolean told = new AtomicBoolean();
        Casualties casualties = new Casualties(scope, live.engine().container());
        return live.await("it to be safe to restart " + names(pods), scope.limit(), look -> {
            Component component = look.component();
            List<Pod> present = pods.stream()
                    .flatMap(id -> look.state().pod(id).stream())
                    .filter(pod -> !Pods.leaving(pod))
                    .toList();
            List<Member> going = present.stream()
                    .flatMap(pod -> component.member(Pods.name(pod)).stream())
                    .toList();
            if (going.isEmpty()) {
                return Finding.found(true);
            }
            Shutdowns.requireNoKill(scope, look.state());
            // Members planned as down may have recovered since. They then go one at a time, like any other.
            List<Member> down = going.stream()
                    .filter(member -> member.health() == Health.DOWN)
                    .toList();
            List<Member> next = outage ? primaryLast(going) : down.isEmpty() ? going.subList(0, 1) : down;
            if ((!outage || othersAreBack(component, going))
                    && component.members().size() > 1
                    && component.doubt().isEmpty()
                    && next.stream().anyMatch(Member::leads)) {
                return Finding.found(false);
            }
            Optional<String> obstacle = obstacle(
                            scope, live, look, next.stream().map(Member::name).toList(), outage)
                    .or(() -> runningBackup(scope, next));
            if (obstacle.isPresent()) {
                if (component.workload().has(Workload.Trait.ROLLS_REPLICAS)) { // it may have begun with another
                    casualties.check(
                            look.state(),
                            component.members().stream()
                                    .filter(member -> !going.contains(member))
                                    .toList());
                }
                return Finding.notYet(obstacle.get());
            }
            if ((outage || component.members().size() == 1) && !told.getAndSet(true)) {
                live.engine().restartHooks().beforeStopping(look.state());
            }
            Optional<String> refused = Evictions.evict(look.state(), live.engine(), component, next);
            return Finding.unless(
                    refused.or(() -> next.size() < going.size()
                                    ? Optional.of("they go one at a time")
                                    : Optional.empty())
                            .map(Pending::new),
                    true);
        });
    }

    @Override
    public @Nullable String awaitReplaced(Scope scope, List<PodId> pods) {
        LiveComponent live = clusters.component(scope);
        Casualties casualties = new Casualties(scope, live.engine().container());
        try (Shutdowns shutdowns = new Shutdowns(live.engine())) {
            return live.<Optional<String>>await(names(pods) + " to come back", scope.limit(), look -> {
                        shutdowns.follow(look.state(), pods);
                        List<Member> members = Successors.of(
                                look, pods.stream().map(PodId::name).toList());
                        Optional<Member> old = members.stream()
                                .filter(member -> member.uid() != null && pods.contains(member.pod()))
                                .findFirst();
                        if (old.isPresent()) {
                            return Finding.notYet(old.get().name() + " is still terminating");
                        }
                        Optional<String> killed = shutdowns.record(look.state(), members);
                        Optional<String> setback = casualties.check(look.state(), members);
                        hastenReturn(live, look, members);
                        Optional<Pending> rejoining = rejoin(live, look, members);
                        Optional<Pending> pending = rejoining
                                .map(Pending::reason)
                                .or(() -> Member.firstProblem(members))
                                .map(seen -> killed.map(kill -> kill + "; now " + seen)
                                        .orElse(seen))
                                .map(seen -> after(setback, seen))
                                .or(() -> tooFresh(look, members));
                        if (pending.isEmpty()) {
                            pending = live.engine().restartHooks().afterReplacing(look.state());
                        }
                        return Finding.unless(pending, killed);
                    })
                    .orElse(null);
        }
    }

    @Override
    public void awaitMembers(Scope scope, List<String> names) {
        LiveComponent live = clusters.component(scope);
        Casualties casualties = new Casualties(scope, live.engine().container());
        live.await(Names.list(names) + " to be healthy", scope.limit(), look -> {
            List<Member> members = Successors.of(look, names);
            Optional<String> setback = casualties.check(look.state(), members);
            Optional<Pending> rejoining = rejoin(live, look, members);
            return Finding.unless(
                    rejoining
                            .map(Pending::reason)
                            .or(() -> Member.firstProblem(members))
                            .map(seen -> after(setback, seen)),
                    true);
        });
    }

    @Override
    public void bootstrapGroup(Scope scope) {
        LiveComponent live = clusters.component(scope);
        Casualties casualties = new Casualties(scope, live.engine().container());
        StallTimer headway = new StallTimer(scope.memberTimeout());
        live.await("the group of " + scope.component() + " to have a primary", scope.limit(), look -> {
            Component component = look.component();
            Optional<String> setback = casualties.check(look.state(), component.members());
            Optional<Pending> rejoining = rejoin(live, look, component.members());
            Optional<Pending> pending =
                    rejoining.map(Pending::reason).or(component::roleProblem).map(seen -> after(setback, seen));
            pending.ifPresent(seen -> headway.require(0, scope.component(), seen.reason()));
            return Finding.unless(pending, true);
        });
    }

    @Override
    public Component awaitHealthy(Scope scope, boolean upToDate, List<String> excused, Duration stall) {
        LiveComponent live = clusters.component(scope);
        Casualties casualties = new Casualties(scope, live.engine().container());
        StallTimer headway = new StallTimer(stall);
        return live.await(scope.component() + " to be healthy", scope.limit(), look -> {
            Component component = look.component();
            List<Member> judged = component.members().stream()
                    .filter(member -> !excused.contains(member.name()) && !(upToDate && member.outdated()))
                    .toList();
            Optional<String> setback = casualties.check(look.state(), judged);
            Optional<Pending> rejoining = rejoin(live, look, judged);
            Optional<Pending> problem = rejoining
                    .map(Pending::reason)
                    .or(() -> component.problemExcusing(excused))
                    .or(() -> Optional.ofNullable(component.workload().pending()))
                    .or(() -> component.members().stream()
                            .filter(member -> upToDate && member.outdated())
                            .map(member -> member.name() + " still runs the old template")
                            .findFirst())
                    .map(seen -> after(setback, seen));
            if (problem.isPresent()) {
                headway.require(
                        judged.stream().filter(Member::healthy).count(),
                        scope.component(),
                        problem.get().reason());
            } else if (upToDate) {
                problem = live.engine().restartHooks().afterReplacing(look.state());
            }
            return Finding.unless(problem, component);
        });
    }

    /** A crash or a failed start brings its own advice, in place of a longer timeout. */
    private static Pending after(Optional<String> setback, String seen) {
        return new Pending(
                setback.map(earlier -> Failures.cause(seen) + "; " + earlier).orElse(seen));
    }

    /** The workflow has looked before this step, but a backup can begin while the step waits, and an undo does not look. */
    private Optional<String> runningBackup(Scope scope, List<Member> going) {
        if (going.stream().noneMatch(Member::replicating)) {
            return Optional.empty();
        }
        try {
            return BackupMethods.of(
                            clusters.kubernetes().api(), scope.cluster(), clusters.recentlyFound(scope.cluster()))
                    .stream()
                    .flatMap(method -> method.running().stream())
                    .findFirst()
                    .map(backup ->
                            "the backup " + backup + " is running" + Failures.NEXT + "try again when it has ended");
        } catch (RuntimeException fault) {
            if (!Faults.permanent(fault)) {
                throw fault;
            }
            return Optional.empty(); // the workflow has met the same, and was allowed to go on
        }
    }

    private static Optional<Pending> rejoin(LiveComponent live, LiveComponent.Look look, List<Member> members) {
        return live.engine()
                .restartHooks()
                .rejoin(
                        look.state(),
                        look.component(),
                        members.stream().map(Member::name).toList());
    }

    /** Only time depends on it, so its failure must not hide what the wait has seen. */
    private static void hastenReturn(LiveComponent live, LiveComponent.Look look, List<Member> members) {
        try {
            if (members.stream().anyMatch(member -> member.ready() && member.health() == Health.AILING)) {
                live.engine()
                        .restartHooks()
                        .hastenReturn(
                                look.state(), members.stream().map(Member::name).toList());
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
        }
    }

    /** A chart's preStop hook may fail the primary over, which must find no replica to promote. */
    private static List<Member> primaryLast(List<Member> members) {
        return members.stream().sorted(Comparator.comparing(Member::leads)).toList();
    }

    /** A disruption budget lets members go only in turn. The primary, which is left, must then hand over as usual. */
    private static boolean othersAreBack(Component component, List<Member> going) {
        return going.size() == 1
                && component.workload().rollout() == Workload.ReplacedBy.BY_DBOPS
                && component.database().limitation(Limitation.NO_HANDOVER).isEmpty()
                && component.members().stream().anyMatch(member -> !member.leads() && member.ready());
    }

    private static Optional<String> obstacle(
            Scope scope, LiveComponent live, LiveComponent.Look look, List<String> going, boolean outage) {
        Component component = look.component();

        return Optional.ofNullable(component.workload().pending())
                .or(() -> outage
                        ? Disruption.uncertainty(component)
                        : live.engine()
                                .whyNotDown(look.state(), component, going)
                                .map(Pending::reason))
                .or(() -> DataSafety.beforeEvicting(live.survey(look), going, scope.accepted())
                        .map(Hazard::explain));
    }

    /** The StatefulSet's own controller would wait as long. */
    private static Optional<Pending> tooFresh(LiveComponent.Look look, List<Member> members) {
        Workload.Pacing pacing = look.component().workload().pacing();
        return pacing == null
                ? Optional.empty()
                : members.stream()
                        .flatMap(member -> look.state().pod(member.name()).stream())
                        .filter(pod ->
                                Pods.ready(pod) && !Pods.readyFor(pod, Duration.ofSeconds(pacing.minReadySeconds())))
                        .map(pod -> Pods.name(pod) + " has not yet been Ready for " + pacing.minReadySeconds()
                                + "s (minReadySeconds)")
                        .map(Pending::new)
                        .findFirst();
    }

    private static String names(List<PodId> pods) {
        return Names.list(pods.stream().map(PodId::name).toList());
    }
}
