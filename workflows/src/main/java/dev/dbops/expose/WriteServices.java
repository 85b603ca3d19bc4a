package dev.dbops.expose;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Cluster;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.undo.Change;
import dev.dbops.undo.Change.Services.Edit;
import java.util.List;

/** Changes the operator's list. A rollback restores the entries, but not an address that was given up. */
record WriteServices(String component, String prefix, List<Edit> edits) implements Step {
    @Override
    public Label label() {
        String text = edits.stream()
                .map(edit -> (edit.from() == null ? "add" : edit.to() == null ? "remove" : "change") + " Service "
                        + prefix + edit.name())
                .collect(joining(", "));
        return Label.of(text, "services", component, edits);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.primaryOf(component).with(new Disturbance.SpecChange(component));
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(ServiceActivities.class).writeServices(context.scope(component), edits);
        context.recordChange(new Change.Services(component, edits));
        edits.stream()
                .filter(edit -> edit.to() == null)
                .forEach(edit -> context.reportIrreversible(
                        prefix + edit.name() + " was removed, and need not get its former address again"));
        return Outcome.done("written");
    }

    @Override
    public void undo(StepContext context) {
        List<Edit> back = edits.stream().map(Edit::reversed).toList();
        context.activities(ServiceActivities.class).writeServices(context.scope(component), back);
        context.activities(ServiceActivities.class).awaitServices(context.scope(component), back, false);
    }
}
