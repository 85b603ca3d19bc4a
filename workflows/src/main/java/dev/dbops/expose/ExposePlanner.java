package dev.dbops.expose;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.plan.StepContext;
import dev.dbops.undo.Change;
import dev.dbops.undo.Change.Services.Edit;
import dev.dbops.undo.Undoing;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Plans {@code dbops expose}: edit the list of Services in the operator's custom resource, then check each requested Service, changed or not. */
final class ExposePlanner {
    private ExposePlanner() {}

    static Plan plan(ExposeRequest request, Component component, ServiceActivities.Draft draft) {
        Undoing undoing = request.options().undoes();
        List<Edit> edits = undoing == null
                ? edits(request, draft)
                : reversal(undoing.id(), undone(request, component.name()), draft);
        List<Edit> changes = edits.stream()
                .filter(edit -> !Objects.equals(edit.from(), edit.to()))
                .toList();
        AwaitServices await = new AwaitServices(component.name(), edits);
        if (changes.isEmpty()) {
            Label label = Label.of("change the Services of " + component.name(), "services", component.name());
            return Plan.of(new Skip(label, "they are already as requested"), await);
        }
        component.workload().requireWritable();
        Plan plan = Plan.of(new WriteServices(component.name(), draft.prefix(), changes), await);
        for (Edit edit : changes) {
            String service = draft.prefix() + edit.name();
            if (edit.to() == null) {
                String note = "clients of " + service + " are cut off, and its address is released";
                plan = plan.note(note, "cut-off", service);
            } else if (draft.external().contains(edit.name())) {
                String note = service + " makes " + component.name() + " reachable from outside Kubernetes";
                plan = plan.note(note, "external", service);
            }
        }
        return plan;
    }

    private static List<Edit> edits(ExposeRequest request, ServiceActivities.Draft draft) {
        Set<String> names = new TreeSet<>(draft.wanted().keySet());
        names.addAll(request.remove());
        if (request.only()) {
            names.addAll(draft.present().keySet());
        }
        return names.stream()
                .map(name ->
                        new Edit(name, draft.present().get(name), draft.wanted().get(name)))
                .toList();
    }

    /** Returns the Service edits that the operation being undone made to the component, or an empty list if the request is not an undo. */
    static List<Edit> undone(ExposeRequest request, String component) {
        return Stream.ofNullable(request.options().undoes())
                .flatMap(undoing -> undoing.changes().stream())
                .flatMap(change -> change instanceof Change.Services done
                                && done.component().equals(component)
                        ? done.edits().stream()
                        : Stream.empty())
                .toList();
    }

    private static List<Edit> reversal(String id, List<Edit> undone, ServiceActivities.Draft draft) {
        List<Edit> edits = new ArrayList<>();
        for (Edit edit : undone) {
            String present = draft.present().get(edit.name());
            if (!Objects.equals(present, edit.to()) && !Objects.equals(present, edit.from())) {
                throw new Refusal("cannot undo " + id + ", as the cluster has changed since: " + draft.prefix()
                        + edit.name() + " is not as it was left by that operation");
            }
            edits.add(new Edit(edit.name(), present, edit.from()));
        }
        return edits;
    }

    /** Edits the list of Services in the operator's custom resource. A rollback recreates a removed Service, but may not get its old IP address back. */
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
                    .forEach(edit -> context.reportIrreversible(prefix + edit.name()
                            + " was removed, and may get a different address if it is added again"));
            return Outcome.done("written");
        }

        @Override
        public void undo(StepContext context) {
            List<Edit> back = edits.stream().map(Edit::reversed).toList();
            context.activities(ServiceActivities.class).writeServices(context.scope(component), back);
            context.activities(ServiceActivities.class).awaitServices(context.scope(component), back, false);
        }
    }

    /** Waits until the Services are as requested. The usual check at the end of an operation ignores Services, so this step must verify them. */
    record AwaitServices(String component, List<Edit> edits) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of("wait until the Services of " + component + " are up to date", "await-services", component);
        }

        @Override
        public Outcome run(StepContext context) {
            return Outcome.done(Names.list(
                    context.activities(ServiceActivities.class).awaitServices(context.scope(component), edits, true)));
        }
    }
}
