package dev.dbops.template;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.operation.Reach;
import dev.dbops.operation.Run;
import dev.dbops.operation.Step;
import dev.dbops.undo.Change;
import dev.dbops.workload.WorkloadActivities;
import java.util.List;

/**
 * Changes one field of the template.
 *
 * @param podsBefore a rollback spares these: they never ran the new template
 */
record ChangeTemplate(String component, TemplateValue from, TemplateValue to, List<PodId> podsBefore) implements Step {
    @Override
    public String name() {
        return "set " + component + " to " + to.describe();
    }

    @Override
    public Reach reach(Cluster cluster) {
        return cluster.component(component).workload().rollout() == Workload.Rollout.BY_DBOPS
                ? Reach.REPLICAS
                : Reach.primaryOf(component);
    }

    @Override
    public Outcome run(Run run) {
        run.activities(WorkloadActivities.class).changeTemplate(run.scope(component), from, to, from);
        run.changed(new Change.Template(component, from, to));
        return Outcome.done("it had " + from.describe());
    }

    @Override
    public void undo(Run run) {
        Workload workload = run.observe().component(component).workload();
        if (workload.heldRollout() != null
                || workload.has(Workload.Trait.SHARES_VERSION)
                || !from.holdsIn(workload.template())) {
            RestoreTemplate.rollBack(run, component, to, from, podsBefore);
        }
    }
}
