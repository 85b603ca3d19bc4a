package dev.dbops.reconfigure;

import static dev.dbops.reconfigure.SettingsVersion.PREVIOUS;
import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.reconfigure.SettingsSteps.AwaitOperator;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.PrimaryRestart;
import dev.dbops.steps.Replacements.RollOut;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The step that saves the previous settings and writes the new ones. Its undo performs the entire rollback of a reconfigure,
 * because members can reload the previous settings only after they have been written back.
 */
record StoreSettings(Component component, SettingsActivities.Requested requested, Assessment assessment, Policy policy)
        implements Step {
    @Override
    public Label label() {
        List<String> places = assessment.changes().stream()
                .map(Assessment.Change::place)
                .distinct()
                .toList();
        String what = places.isEmpty() ? "the settings of " + component.name() : Names.list(places);
        return Label.of("write " + what, "store-settings", component.name(), places);
    }

    /** Storing settings may affect the primary, as a database or operator may apply them at once. It does not if they wait for restarts by dbops. */
    @Override
    public Impact impact(Cluster cluster) {
        String name = component.name();
        boolean restartedByDbops = policy.restarts() && !ReconfigurePlanner.controllerRolls(component);
        Impact impact = restartedByDbops ? Impact.REPLICAS : Impact.primaryOf(name);
        for (Hazard hazard : assessment.hazards()) {
            impact = impact.with(new Disturbance.Harm(name, hazard));
        }
        if (assessment.stored()) {
            return impact;
        }
        impact = impact.with(new Disturbance.SpecChange(name));
        for (Assessment.DeployedFile file : assessment.deployed()) {
            if (SAFE_BY_DEFAULT.applies()) {
                List<String> diffs = assessment.changes().stream()
                        .filter(change -> change.place().equals(file.place()))
                        .map(Assessment.Change::diff)
                        .toList();
                impact = impact.with(new Disturbance.FileEdit(name, file.place(), file.path(), file.deployer(), diffs));
            }
        }
        return impact;
    }

    @Override
    public Outcome run(StepContext context) {
        return Outcome.done(context.activities(SettingsActivities.class)
                .storeSettings(context.scope(component.name()), component, requested, assessment.changes()));
    }

    @Override
    public void undo(StepContext context) {
        String name = component.name();
        String reason = REFUSES_HARM.applies()
                ? context.activities(SettingsActivities.class).reasonToKeepSettings(context.scope(name))
                : null;
        if (reason != null) {
            context.reportLeftover("the new settings of " + name + " were kept, since " + reason
                    + "; fix the cause of the failure, then run dbops reconfigure with the same values to finish");
            return;
        }
        Assessment restored = context.activities(SettingsActivities.class).restoreSettings(context.scope(name));
        if (restored != null) {
            restored.warnings().forEach(context::warn);
            context.runSteps(new Rollback(component, context.observe().component(name), policy, restored).plan());
            context.activities(SettingsActivities.class).closeRollback(context.scope(name));
        }
    }

    /**
     * Plans the reloads and restarts that return the members to the previous settings, after those have been written back. The
     * plan touches only members that loaded the new settings, or were broken by them.
     *
     * @param before the component as it was when the change was planned
     * @param restored which members lack which of the previous settings
     */
    record Rollback(Component before, Component now, Policy policy, Assessment restored) {
        Plan plan() {
            String name = now.name();
            boolean controllerRolls = ReconfigurePlanner.controllerRolls(now);
            Step health = new AwaitHealthy(name, controllerRolls, before.namesWhere(member -> !member.healthy()));
            if (restored.operated()) {
                return Plan.of(new AwaitOperator(name, PREVIOUS), health);
            }
            // Get the restored files into the pods first: until then, a member that happens to restart would load the
            // bad settings.
            Plan plan = Plan.of(new SettingsSteps.Deliver(name, PREVIOUS));
            List<String> restart = now.namesWhere(this::mustRestart);
            if (restored.canReload()) {
                List<String> reload = now.namesWhere(member -> !mustRestart(member) && mustReload(member));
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
            boolean replaced = !before.pods().contains(member.pod());
            if (member.health() == Health.DOWN) {
                return replaced
                        || before.anyMember(old -> old.name().equals(member.name()) && old.health() != Health.DOWN);
            }
            return restored.needRestart().contains(member.name())
                    || (replaced && policy.restarts() && !restored.readsBack());
        }

        private boolean mustReload(Member member) {
            return member.health() != Health.DOWN
                    && (restored.readsBack() ? restored.pending().contains(member.name()) : policy == Policy.RELOAD);
        }

        /**
         * Replaces the Deployment's pods that started with the new settings. dbops starts a rollout by changing a restart annotation
         * in the pod template, so restoring that annotation replaces only the pods that the rollout created.
         *
         * @param marked whether the restart annotation has changed
         * @param newRollout whether pods were replaced or broken without a rollout, so that only a new rollout reaches them
         */
        private record UndoRollout(
                String component, @Nullable String previousMark, boolean marked, boolean newRollout) implements Step {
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
                return Outcome.done("its pod template is restored"
                        + new PrimaryRestart(context, component).markRestart(previousMark));
            }
        }
    }
}
