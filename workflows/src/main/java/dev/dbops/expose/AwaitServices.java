package dev.dbops.expose;

import dev.dbops.cluster.Names;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.undo.Change.Services.Edit;
import java.util.List;

/** The look on which success rests. A snapshot has no Services, so this last step is the final check. */
record AwaitServices(String component, List<Edit> edits) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("see the Services of " + component, "await-services", component);
    }

    @Override
    public Outcome run(StepContext context) {
        return Outcome.done(Names.list(
                context.activities(ServiceActivities.class).awaitServices(context.scope(component), edits, true)));
    }
}
