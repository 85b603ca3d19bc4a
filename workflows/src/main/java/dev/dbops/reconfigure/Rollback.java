package dev.dbops.reconfigure;

import static dev.dbops.reconfigure.SettingsVersion.PREVIOUS;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.RollOut;
import dev.dbops.steps.WorkloadActivities;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Plans how the members get the previous settings back, once those are stored again. It touches only members that
 * loaded the new settings, or were broken by them.
 *
 * @param before the component as it was when the change was planned
 * @param restored which members lack which of the previous settings
 */
record Rollback(Component before, Component now, Policy policy, Assessment restored) {
    Plan plan() {
        String name = now.name();
        boolean controllerRolls = ReconfigurePlanner.controllerRolls(now);
        Step health = new AwaitHealthy(name, controllerRolls, names(before, member -> !member.healthy()));
        if (restored.operated()) {
            return Plan.of(new AwaitOperator(name, PREVIOUS), health);
        }
        // Deliver first: until then, a member that happens to restart would load the bad file.
        Plan plan = Plan.of(new SettingsSteps.Deliver(name, PREVIOUS));
        List<String> restart = names(now, this::mustRestart);
        if (restored.canReload()) {
            List<String> reload = names(now, member -> !mustRestart(member) && mustReload(member));
            plan = plan.then(ReconfigurePlanner.reload(now, PREVIOUS, reload));
        }
        if (controllerRolls) {
            boolean marked = !Objects.equals(
                    before.workload().restartMark(), now.workload().restartMark());
            boolean newRollout = policy != Policy.ROLLING && !restart.isEmpty();
            plan = plan.then(new UndoRollout(name, before.workload().restartMark(), marked, newRollout));
        } else if (!restart.isEmpty()) {
            plan = plan.then(ReconfigurePlanner.rollingRestart(now, PREVIOUS, restored, restart));
        }
        return plan.then(health)
                .then(ReconfigurePlanner.restoreStrategy(now))
                .then(ReconfigurePlanner.resumeOperator(now, restored));
    }

    private boolean mustRestart(Member member) {
        boolean replaced = before.members().stream().noneMatch(old -> old.pod().equals(member.pod()));
        if (member.health() == Health.DOWN) {
            return replaced || names(before, old -> old.health() != Health.DOWN).contains(member.name());
        }
        return restored.needRestart().contains(member.name())
                || (replaced && policy.restarts() && !restored.readsBack());
    }

    private boolean mustReload(Member member) {
        return member.health() != Health.DOWN
                && (restored.readsBack() ? restored.pending().contains(member.name()) : policy == Policy.RELOAD);
    }

    private static List<String> names(Component component, Predicate<Member> filter) {
        return component.members().stream().filter(filter).map(Member::name).toList();
    }

    /**
     * Replaces a Deployment's pods that started with the new settings. After a rollout, restoring the template's
     * previous restart annotation does that, and leaves the other pods running.
     *
     * @param marked whether the restart annotation has changed
     * @param newRollout whether pods were replaced or broken without a rollout, so that only a new rollout reaches them
     */
    private record UndoRollout(String component, @Nullable String previousMark, boolean marked, boolean newRollout)
            implements Step {
        @Override
        public Label label() {
            return Label.of("roll " + component + " back", "roll-back", component);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.EVERYTHING.with(new Disturbance.ControllerRollout(component));
        }

        @Override
        public Outcome run(StepContext context) {
            if (newRollout) {
                return RollOut.mark(context, component);
            } else if (!marked) {
                return Outcome.skipped("no pod was replaced");
            }
            context.activities(WorkloadActivities.class).markRestart(context.scope(component), previousMark);
            return Outcome.done("its pod template is restored");
        }
    }
}
