package dev.dbops.reconfigure;

import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;

/** The look on which success rests. Its message says what was checked. */
record ConfirmSettings(String component, boolean readsBack) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of(
                (readsBack ? "read the settings back from" : "check the settings in") + " every member of " + component,
                "confirm-settings",
                component,
                readsBack);
    }

    @Override
    public Outcome run(StepContext context) {
        context.expectServing(component);
        return Outcome.done(context.activities(SettingsActivities.class).confirmSettings(context.scope(component)));
    }
}
