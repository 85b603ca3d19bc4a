package dev.dbops.reconfigure;

import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;

/** Gets the stored files into the running pods without the kubelet's delay. */
record DeliverSettings(String component, SettingsVersion revision) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of(
                "deliver the " + (revision == SettingsVersion.NEW ? "new" : "restored") + " settings to " + component,
                "deliver-settings",
                component,
                revision);
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(SettingsActivities.class).deliverSettings(context.scope(component), revision);
        return Outcome.done("the running members have them");
    }
}
