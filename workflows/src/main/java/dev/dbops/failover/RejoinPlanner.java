package dev.dbops.failover;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.rebuild.RebuildActivities;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Plans the return of fenced members, one at a time, so that they cannot form a majority of their own. */
final class RejoinPlanner {
    private RejoinPlanner() {}

    static Plan plan(Component component, RejoinActivities.Fences fences, List<String> named) {
        List<String> fenced = component.namesWhere(member -> fences.byMember().containsKey(member.name()));
        List<String> rejoining = fenced.stream().filter(named::contains).toList();
        for (String member : named) {
            if (!fenced.contains(member)) {
                throw new Refusal(member + " is not fenced; fenced members: " + Names.list(fenced));
            }
        }
        List<String> first = fenced.subList(0, rejoining.size());
        if (component.has(Workload.Trait.STOPS_IN_ORDER) && !first.equals(rejoining)) {
            throw new Refusal(
                    component.title() + " starts its pods in order, so " + Names.list(first) + " must rejoin first");
        }
        Plan plan = Plan.forEach(
                rejoining,
                name -> plan(
                        component,
                        component.member(name).orElseThrow(),
                        requireNonNull(fences.byMember().get(name)),
                        fences.freshCopy()));
        return component.primary().isEmpty()
                ? plan.note("no member was promoted, so the database chooses its primary by itself", "no-primary")
                : plan;
    }

    private static Plan plan(Component component, Member member, Fence fence, FreshCopy freshCopy) {
        String name = member.name();
        Optional<Member> primary = component.primary();
        if (primary.isEmpty() && (fence.promoted() != null || component.anyMember(Member::leads))) {
            throw new Refusal(component.name() + " has no single primary, so " + name
                    + " could become primary again, without the writes made since the failover; get a primary first");
        } else if (primary.isEmpty()) {
            return Plan.of(new RemoveFence(component.name(), member.pod(), fence, List.of()));
        }
        Hazard loss = HazardCode.DATA_LOSS.of(
                name + " may have writes that " + primary.get().name() + " lacks, and rejoining overwrites them",
                "first copy what you need from its volume");
        Step remove =
                new RemoveFence(component.name(), member.pod(), fence, fence.diverged() ? List.of(loss) : List.of());
        List<String> others = component.namesWhere(other -> !other.equals(member));
        return Plan.of(remove)
                .then(
                        fence.diverged() && freshCopy != FreshCopy.NEVER
                                ? Plan.of(new CopyAgain(component.name(), name, fence, freshCopy, others))
                                : Plan.EMPTY)
                .then(new AwaitRejoined(
                        component.name(), name, fence, primary.get().name()))
                .pointOfNoReturn(remove, component.name(), "The old data of " + name + " cannot be put back");
    }

    record RemoveFence(String component, PodId pod, Fence fence, List<Hazard> hazards) implements Step {
        @Override
        public Label label() {
            return Label.of("remove the fence of " + pod.name(), "remove-fence", component, pod.name());
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.REPLICAS.with(hazards.stream()
                    .map(hazard -> new Disturbance.Harm(component, hazard))
                    .toArray(Disturbance[]::new));
        }

        @Override
        public Outcome run(StepContext context) {
            context.uninterrupted(
                    () -> context.activities(RejoinActivities.class).removeFence(context.scope(component), pod, fence));
            context.reportIrreversible(pod.name()
                    + " is no longer fenced; unless this operation saw it rejoin, run dbops rebuild --member "
                    + pod.name());
            return Outcome.done("");
        }
    }

    /** The copy is begun even after a cancellation, because the member may otherwise stay in the database with data of its own. */
    record CopyAgain(String component, String member, Fence fence, FreshCopy when, List<String> others)
            implements Step.Passive {
        @Override
        public Label label() {
            return Label.of(
                    "give " + member + " a fresh copy of the data"
                            + (when == FreshCopy.ALWAYS ? "" : ", unless it can roll back its own"),
                    "copy",
                    component,
                    member);
        }

        @Override
        public Outcome run(StepContext context) {
            String key = Workflow.randomUUID().toString();
            AtomicReference<PodId> emptied = new AtomicReference<>();
            context.uninterrupted(() -> emptied.set(context.activities(RejoinActivities.class)
                    .copyAgain(context.scope(component), member, fence, key)));
            if (emptied.get() == null) {
                return Outcome.skipped("it has rejoined with its own data");
            }
            context.activities(RebuildActivities.class).startAfresh(context.scope(component), emptied.get());
            context.activities(RebuildActivities.class)
                    .awaitCopy(context.scopeUntilDeadline(component), member, others);
            return Outcome.done("");
        }
    }

    record AwaitRejoined(String component, String member, Fence fence, String primary) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of("wait until " + member + " follows the primary", "await-rejoined", component, member);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(RejoinActivities.class).awaitRejoined(context.scope(component), member, fence, primary);
            return Outcome.done("");
        }
    }
}
