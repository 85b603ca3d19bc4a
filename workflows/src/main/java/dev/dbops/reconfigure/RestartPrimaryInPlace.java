package dev.dbops.reconfigure;

import dev.dbops.clients.HeldClients;
import dev.dbops.clients.PromisedHold;
import dev.dbops.cluster.Cluster;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;

/** Restarts the primary as the primary, for a setting that it must have before any replica can. */
record RestartPrimaryInPlace(String component, SettingsVersion revision, String member) implements Step {
    @Override
    public Label label() {
        return Label.of("restart the database in " + member, "restart-in-place", member);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.primaryOf(component).with(new Disturbance.RestartInPlace(component, member));
    }

    @Override
    public Outcome run(StepContext context) {
        context.uninterrupted(() -> HeldClients.report(
                context.activities(SettingsActivities.class)
                        .restartPrimaryInPlace(context.scope(component), revision, member, PromisedHold.of(component)),
                context));
        return Outcome.done("it is primary again, with the settings");
    }
}
