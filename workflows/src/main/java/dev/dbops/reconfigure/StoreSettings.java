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
 * Saves the previous settings and writes the new. Undoing this step is the whole rollback, since members can be given
 * the previous settings only after those are stored again.
 */
record StoreSettings(
        Component component,
        SettingsActivities.Requested wanted,
        List<Assessment.Change> changes,
        boolean stored,
        List<Assessment.DeployedFile> deployed,
        List<Hazard> hazards,
        Policy policy)
        implements Step {
    @Override
    public Label label() {
        List<String> places =
                changes.stream().map(Assessment.Change::place).distinct().toList();
        return Label.of(
                "write " + (places.isEmpty() ? "the settings of " + component.name() : Names.list(places)),
                "store-settings",
                component.name(),
                places);
    }

    /** Without restarts, a database or an operator may take stored settings up by itself, on every member. */
    @Override
    public Impact impact(Cluster cluster) {
        Impact reach = policy.restarts() && !Applying.rollsItself(component)
                ? Impact.REPLICAS
                : Impact.primaryOf(component.name());
        Impact impact = reach.with(hazards.stream()
                .map(hazard -> new Disturbance.Harm(component.name(), hazard))
                .toArray(Disturbance[]::new));
        return stored
                ? impact
                : impact.with(new Disturbance.SpecChange(component.name()))
                        .with(deployed.stream()
                                .filter(file -> SAFE_BY_DEFAULT.applies())
                                .map(this::edit)
                                .toArray(Disturbance[]::new));
    }

    private Disturbance edit(Assessment.DeployedFile file) {
        List<String> diffs = changes.stream()
                .filter(change -> change.place().equals(file.place()))
                .map(Assessment.Change::diff)
                .toList();
        return new Disturbance.FileEdit(component.name(), file.place(), file.path(), file.deployer(), diffs);
    }

    @Override
    public Outcome run(StepContext context) {
        return Outcome.done(context.activities(SettingsActivities.class)
                .storeSettings(context.scope(component.name()), component, wanted, changes));
    }

    @Override
    public void undo(StepContext context) {
        String reason = REFUSES_HARM.applies()
                ? context.activities(SettingsActivities.class).reasonToKeepSettings(context.scope(component.name()))
                : null;
        if (reason != null) {
            context.reportLeftover("the new settings of " + component.name() + " were kept, since " + reason
                    + "; once the cause is mended, the same values given to dbops reconfigure see them through");
            return;
        }
        Assessment lacking =
                context.activities(SettingsActivities.class).restoreSettings(context.scope(component.name()));
        if (lacking == null) {
            return;
        }
        lacking.warnings().forEach(context::warn);
        Component now = context.observe().component(component.name());
        context.runSteps(new Rollback(component, now, policy, lacking).plan());
        context.activities(SettingsActivities.class).closeRollback(context.scope(component.name()));
    }
}
