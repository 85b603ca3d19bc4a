package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.hazard.Disturbance;
import dev.dbops.lifecycle.HeldClients;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.PromisedHold;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;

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
    public Outcome run(Run run) {
        run.uninterrupted(() -> HeldClients.report(
                run.activities(SettingsActivities.class)
                        .restartPrimaryInPlace(run.scope(component), revision, member, PromisedHold.of(component)),
                run));
        return Outcome.done("it is primary again, with the settings");
    }
}
