package dev.dbops.stop;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.MemberActivities;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.steps.WorkloadActivities.Size;
import dev.dbops.undo.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Plans a start: restore the replica counts that {@code dbops stop} saved, wait until the members are healthy, then delete the saved counts. */
public final class StartPlanner {
    private StartPlanner() {}

    public static Plan plan(StartRequest request, Cluster cluster) {
        List<Component> components = cluster.select(request.target().components());
        boolean anySize = components.stream().anyMatch(component -> size(component) > 0);
        List<Component> unsized = components.stream()
                .filter(component -> size(component) == 0
                        && (!anySize || component.workload().stoppedReplicas() == null))
                .toList();
        Integer given = request.replicas();
        if (given == null && !anySize) {
            throw new Refusal("dbops stop saved no replica count for " + Names.list(Component.names(components))
                    + "; give one with --replicas N");
        }
        if (given != null && unsized.isEmpty()) {
            throw new Refusal(
                    "--replicas is only for a component whose replica count is unknown; run dbops start without --replicas, then use dbops scale");
        }
        List<Size> sizes = new ArrayList<>();
        List<String> running = new ArrayList<>();
        List<String> bootstrapped = new ArrayList<>();
        List<String> recorded = new ArrayList<>();
        List<Label> warnings = new ArrayList<>();
        for (Component component : components) {
            String name = component.name();
            requireNotScaledByHand(component);
            int size = given != null && unsized.contains(component) ? given : size(component);
            if (size > 0) {
                running.add(name);
            } else if (unsized.contains(component)) {
                warnings.add(Label.of(
                        name + " stays at 0 replicas, because dbops stop saved no replica count for it",
                        "no-size",
                        name));
            }
            if (size > 0 && component.replicas() == 0) {
                component.workload().requireWritable();
                sizes.add(new Size(name, size));
                StopRecord stop =
                        component.survey() == null ? null : component.survey().stop();
                if (stop != null) {
                    warnings.add(Label.of(stop.describe(name), "stopped-by", stop.operation()));
                }
            }
            if (size > 0 && component.database().needsBootstrap()) {
                bootstrapped.add(name);
            }
            if (component.workload().stoppedReplicas() != null) {
                recorded.add(name);
            }
        }
        return start(sizes, bootstrapped, running, recorded).note(warnings);
    }

    static Plan start(List<Size> sizes, List<String> bootstrapped, List<String> running, List<String> recorded) {
        Step skip = new Skip(Label.of("start " + Names.list(running), "start", running), "already started");
        Plan plan = Plan.of(sizes.isEmpty() ? skip : new StartComponents(sizes))
                .then(Plan.forEach(bootstrapped, component -> Plan.of(new BootstrapGroup(component))))
                .then(Plan.forEach(running, component -> Plan.of(new AwaitHealthy(component, false))));
        return recorded.isEmpty() ? plan : plan.then(new ForgetStop(recorded));
    }

    /** Refuses to take a partial start for a finished one, which would also erase the only record of the cluster's size. */
    private static void requireNotScaledByHand(Component component) {
        Integer recorded = component.workload().stoppedReplicas();
        int now = component.replicas();
        if (recorded != null && now > 0 && now < recorded && REFUSES_HARM.applies()) {
            throw new Refusal(component.title() + " had " + recorded
                    + " replicas when it was stopped, and someone has since scaled it to " + now + "; scale it to "
                    + recorded + " the same way, then run dbops start again");
        }
    }

    private static int size(Component component) {
        Workload workload = component.workload();
        return workload.replicas() > 0 ? workload.replicas() : requireNonNullElse(workload.stoppedReplicas(), 0);
    }

    /** The step that bootstraps a replication group, for a database such as MySQL whose members do not regroup by themselves after a stop. */
    record BootstrapGroup(String component) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of("bootstrap the group of " + component, "bootstrap", component);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(MemberActivities.class).bootstrapGroup(context.scopeUntilDeadline(component));
            return Outcome.done("it has a primary");
        }
    }

    /** The step that removes the annotations in which {@code dbops stop} saved the replica count and the database's state. */
    record ForgetStop(List<String> components) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of("clear the recorded size of " + Names.list(components), "forget-stop", components);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(WorkloadActivities.class).forgetStop(context.cluster(), components);
            return Outcome.done("");
        }
    }

    /** Starts the components together, since one may not become healthy without another. */
    record StartComponents(List<Size> sizes) implements Step {
        static String describe(List<Size> sizes) {
            return Names.list(sizes.stream()
                    .map(size -> size.component() + "=" + size.replicas())
                    .toList());
        }

        @Override
        public Label label() {
            return Label.of("start " + describe(sizes), "start", sizes);
        }

        @Override
        public Impact impact(Cluster cluster) {
            List<Disturbance> disturbances = new ArrayList<>();
            for (Size size : sizes) {
                Integer recorded =
                        cluster.component(size.component()).workload().stoppedReplicas();
                disturbances.add(new Disturbance.Startup(size.component()));
                if (SAFE_BY_DEFAULT.applies() && !Objects.equals(recorded, size.replicas())) {
                    disturbances.add(Disturbance.SpecChange.ofReplicas(size.component(), size.replicas()));
                }
            }
            return Impact.EVERYTHING.with(disturbances.toArray(Disturbance[]::new));
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(WorkloadActivities.class).start(context.cluster(), sizes);
            sizes.forEach(
                    size -> context.recordChange(new Change.Replicas(size.component(), 0, size.replicas(), List.of())));
            sizes.forEach(size -> context.expect(new Postcondition.Size(size.component(), size.replicas())));
            return Outcome.done("");
        }

        @Override
        public void undo(StepContext context) {
            List<Component> now =
                    context.observe().select(sizes.stream().map(Size::component).toList());
            List<String> started = now.stream()
                    .filter(component -> component.replicas() > 0)
                    .map(Component::name)
                    .toList();
            if (context.cancelled()) {
                context.runSteps(StopPlanner.stop(now));
            } else if (!started.isEmpty()) {
                context.reportLeftover(
                        Names.list(started)
                                + " was not stopped again after the failed start, since it may be recovering or serving clients; use dbops stop if you want it stopped");
            }
        }
    }
}
