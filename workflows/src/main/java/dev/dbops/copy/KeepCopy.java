package dev.dbops.copy;

import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;

/** Makes a copy permanent. dbops never deletes it after this step. */
public record KeepCopy(Copy copy) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("wait until " + copy.name() + " is healthy, and keep it", "keep-copy", copy.name());
    }

    @Override
    public Outcome run(StepContext context) {
        return outcome(keep(context));
    }

    public CopyActivities.Address keep(StepContext context) {
        return context.activities(CopyActivities.class).keepCopy(copy, context.timeLeft());
    }

    public static Outcome outcome(CopyActivities.Address address) {
        return Outcome.done("connect to " + address.host() + ":" + address.port() + "; its manifests are in ConfigMap "
                + address.manifests());
    }
}
