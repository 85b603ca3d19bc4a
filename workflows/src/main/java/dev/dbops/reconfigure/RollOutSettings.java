package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.RollOut;

/** Has a Deployment roll its pods. It has no undo of its own: the file must be restored before pods start again. */
record RollOutSettings(String component) implements Step {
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
        return RollOut.mark(context, component);
    }
}
