package dev.dbops.template;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Resources;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Versions.Series;
import dev.dbops.cluster.Workload;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.PrimaryRestart;
import dev.dbops.steps.Replacements.RestoreTemplate;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.undo.Change;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The step that changes one field of the pod template, for a resize or an upgrade.
 *
 * @param podsBefore the pods that never ran the new template, which a rollback does not restart
 * @param oneWayFrom the running database version, if it cannot open data files that a later version has written
 */
record ChangeTemplate(
        String component,
        TemplateValue from,
        TemplateValue to,
        List<PodId> podsBefore,
        @Nullable Series oneWayFrom) implements Step {
    @Override
    public Label label() {
        return Label.of("set " + component + " to " + to.describe(), "change-template", component, to);
    }

    @Override
    public Impact impact(Cluster cluster) {
        Component now = cluster.component(component);
        Impact impact = now.isReplaced(Workload.ReplacedBy.BY_DBOPS)
                ? Impact.REPLICAS
                : Impact.primaryOf(component).with(new Disturbance.ControllerRollout(component));
        return impact.with(
                new Disturbance.SpecChange(component, fields(now.workload().template())));
    }

    /** Returns the new values of the changed fields, keyed by their paths in a StatefulSet or Deployment. */
    private Map<String, String> fields(Template template) {
        Map<String, String> fields = new TreeMap<>();
        if (to instanceof TemplateValue.Image image) {
            image.containers().forEach(name -> fields.put(path(template, name) + ".image", image.image()));
        } else if (from instanceof TemplateValue.Sizing old && to instanceof TemplateValue.Sizing wanted) {
            String path = path(template, wanted.container()) + ".resources";
            Resources before = old.resources();
            compare(path + ".requests.", before.requests(), wanted.resources().requests(), fields);
            compare(path + ".limits.", before.limits(), wanted.resources().limits(), fields);
        }
        return fields;
    }

    private static void compare(
            String path, Map<String, String> old, Map<String, String> wanted, Map<String, String> fields) {
        Stream.concat(old.keySet().stream(), wanted.keySet().stream())
                .filter(name -> !Objects.equals(old.get(name), wanted.get(name)))
                .forEach(name -> fields.put(path + name, wanted.getOrDefault(name, "null")));
    }

    private static String path(Template template, String container) {
        return "spec.template.spec." + template.listOf(container) + "[" + container + "]";
    }

    @Override
    public Outcome run(StepContext context) {
        String outage = new PrimaryRestart(context, component).changeTemplate(from, to, isOneWay(context) ? to : from);
        context.recordChange(new Change.Template(component, from, to));
        context.expect(new Postcondition.Runs(component, to));
        return Outcome.done("it had " + from.describe() + outage);
    }

    @Override
    public void undo(StepContext context) {
        Component now = context.observe().component(component);
        Workload workload = now.workload();
        if (SAFE_BY_DEFAULT.applies() && !from.holdsIn(workload.template()) && !to.holdsIn(workload.template())) {
            keepOtherWritersValue(context, workload);
        } else if (isOneWay(context) && to.holdsIn(workload.template()) && mayHaveStarted(now)) {
            context.reportLeftover(
                    workload.title() + " keeps " + to.describe() + ": it is past the point of no return, since version "
                            + oneWayFrom
                            + " cannot open the files of a member that has run the new one. To finish, run the same upgrade again");
        } else if (workload.heldRollout() != null
                || workload.has(Workload.Trait.SHARES_VERSION)
                || !from.holdsIn(workload.template())) {
            RestoreTemplate.rollBack(context, component, to, from, podsBefore);
        }
    }

    /** Returns whether the upgrade cannot be rolled back once a member has run it. An unknown target version is assumed to be newer. */
    private boolean isOneWay(StepContext context) {
        Series series = context.imageSeries().get(component);
        if (series == null && to instanceof TemplateValue.ServiceVersion version) {
            series = Series.of(version.version()).orElse(null);
        }
        return oneWayFrom != null && (series == null || series.compareTo(oneWayFrom) > 0);
    }

    /** Returns whether any member may have started with the new pod template. Assumes so if a pod is down, or if a controller replaces the pods. */
    private boolean mayHaveStarted(Component now) {
        return !now.isReplaced(Workload.ReplacedBy.BY_DBOPS)
                || now.anyMember(member -> !podsBefore.contains(member.pod()) || member.health() == Health.DOWN);
    }

    /** Skips the rollback, as someone else has changed the field. The rollout stays suspended, or the controller would restart the primary unsafely. */
    private void keepOtherWritersValue(StepContext context, Workload workload) {
        TemplateValue theirs = from.readFrom(workload.template());
        if (workload.heldRollout() != null) {
            context.activities(WorkloadActivities.class)
                    .changeTemplate(context.scope(component), theirs, theirs, theirs);
            context.reportLeftover(
                    workload.title() + " keeps " + theirs.describe() + ", which another writer set during the operation"
                            + ", and its controller's rollouts stay suspended; the next dbops operation applies that value to the members, the primary last");
        }
    }
}
