package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds the plans that get members onto the current pod template, whether dbops or a controller replaces the pods. */
public final class Replacements {
    private Replacements() {}

    /** Plans replacing the members that match {@code due}. If dbops suspended the controller's rollout ({@code held}), the plan then resumes it. */
    public static Plan of(Component component, Predicate<Member> due, boolean held) {
        if (!component.isReplaced(Workload.ReplacedBy.BY_DBOPS)) {
            return byController(component);
        }
        boolean noneSpared =
                component.members().stream().filter(Member::outdated).allMatch(due);
        Plan plan = RollingOrder.of(component, due).then(new AwaitHealthy(component.name(), noneSpared));
        return held ? plan.then(release(component)) : plan;
    }

    /** Plans a wait for the controller to replace the pods. If dbops switched a Deployment to Recreate, the plan then restores its strategy. */
    public static Plan byController(Component component) {
        Plan plan = Plan.of(new AwaitHealthy(component.name(), true)).note(controllerOrder(component));
        return component.has(Workload.Trait.EXCLUSIVE_VOLUME) ? plan.then(new ReleaseRollout(component.name())) : plan;
    }

    /** Plans the step that restores the workload's update strategy, which dbops changed to keep the controller from replacing pods. */
    public static Plan release(Component component) {
        Plan plan = Plan.of(new ReleaseRollout(component.name()));
        String note =
                "the operator replaces the replicas itself, one at a time and in its own order, and leaves the primary until dbops has switched over";
        boolean rollsReplicas = component.has(Workload.Trait.ROLLS_REPLICAS);
        return rollsReplicas ? plan.note(note, "rolls-replicas", component.name()) : plan;
    }

    public static List<Label> unappliedRevision(Component component) {
        return unappliedRevision(component, member -> true);
    }

    public static List<Label> unappliedRevision(Component component, Predicate<Member> due) {
        List<String> pinned = component.workload().pinned();
        List<String> outdated = component.namesWhere(due.and(each -> each.outdated() && !pinned.contains(each.name())));
        String text = component.title() + " has an unapplied template revision, which this will apply to "
                + Names.list(outdated);
        return outdated.isEmpty() ? List.of() : List.of(Label.of(text, "unapplied-revision", outdated));
    }

    /** Returns a note for the plan that the controller chooses the order of pod replacement. Empty for Recreate, which is reported as an outage. */
    public static List<Label> controllerOrder(Component component) {
        Workload workload = component.workload();
        String text = workload.title() + " replaces the pods in its own order"
                + (workload.rollout() == Workload.ReplacedBy.BY_DEPLOYMENT
                        ? ", without regard to which pod is the primary"
                        : ", and dbops makes no switchover first");
        return workload.has(Workload.Trait.RECREATES)
                ? List.of()
                : List.of(Label.of(text, "controller-order", component.name()));
    }

    /** The rollback step that sets one field of the pod template back to its previous value. */
    public record RestoreTemplate(String component, TemplateValue from, TemplateValue to) implements Step {
        /** Restores the pod template, then replaces the members that got the new template, starting with any that failed to start. */
        public static void rollBack(
                StepContext context, String component, TemplateValue from, TemplateValue to, List<PodId> spared) {
            context.runSteps(Plan.of(new RestoreTemplate(component, from, to)));
            Component now = context.observe().component(component);
            Predicate<Member> changed = member -> member.outdated() && !spared.contains(member.pod());
            context.runSteps(Replacements.of(now, changed, true));
        }

        @Override
        public Label label() {
            return Label.of("return " + component + " to " + to.describe(), "restore-template", component, to);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.EVERYTHING;
        }

        @Override
        public Outcome run(StepContext context) {
            String outage = new PrimaryRestart(context, component).changeTemplate(from, to, to);
            return Outcome.done(outage.isEmpty() ? "" : "restored" + outage);
        }
    }

    /** Restores the workload's update strategy, once the controller has no pods left to replace. */
    public record ReleaseRollout(String component) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of("put back the update strategy of " + component, "release-rollout", component);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(WorkloadActivities.class).releaseRollout(context.scope(component));
            return Outcome.done("");
        }
    }

    /** Makes the controller replace the pods, by changing a template annotation. */
    public record RollOut(
            String component,
            Workload.ReplacedBy rollout,
            @Nullable String previousMark,
            List<PodId> pods) implements Step {
        @Override
        public Label label() {
            return Label.of("roll out " + component, "roll-out", component);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component).with(new Disturbance.ControllerRollout(component));
        }

        @Override
        public Outcome run(StepContext context) {
            context.expect(new Postcondition.Replaced(component, pods));
            return mark(context, component);
        }

        public static Outcome mark(StepContext context, String component) {
            String mark = Instant.ofEpochMilli(Workflow.currentTimeMillis()).toString();
            return Outcome.done("marked " + mark + new PrimaryRestart(context, component).markRestart(mark));
        }

        @Override
        public void undo(StepContext context) {
            if (rollout == Workload.ReplacedBy.BY_OPERATOR) {
                context.reportLeftover(
                        "the operator will continue restarting " + component
                                + "; dbops left the restart annotation in place, because removing it would cause another restart");
                return;
            }
            new PrimaryRestart(context, component).markRestart(previousMark);
            context.runSteps(Replacements.byController(context.lastSeen().component(component)));
        }
    }
}
