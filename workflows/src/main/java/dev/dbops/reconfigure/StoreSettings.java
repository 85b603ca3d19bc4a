package dev.dbops.reconfigure;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Names;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.util.List;

/**
 * Saves the previous settings and writes the new ones. Undoing this step is the whole rollback, because members can
 * load the previous settings only after those are stored again.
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

    /** Unless dbops restarts the members, the database or an operator may apply stored settings on any of them. */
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
}
