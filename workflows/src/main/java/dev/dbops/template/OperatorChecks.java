package dev.dbops.template;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.postcondition.DataActivities;
import dev.dbops.steps.WorkloadActivities;

/** Asks whether each database and its operator would take the change, before anything is written. */
final class OperatorChecks {
    private OperatorChecks() {}

    static Plan passed(Plan plan, Cluster cluster, StepContext context) {
        for (Step step : plan.steps()) {
            if (!(step instanceof ChangeTemplate change)) {
                continue;
            }
            if (change.to() instanceof TemplateValue.Image wanted
                    && REFUSES_HARM.applies()
                    && wanted.containers()
                            .contains(cluster.component(change.component())
                                    .database()
                                    .container())) {
                context.activities(DataActivities.class)
                        .requireSameDatabase(context.scope(change.component()), wanted.image());
            }
            if (change.to() instanceof TemplateValue.ServiceVersion wanted) {
                context.activities(WorkloadActivities.class)
                        .requireServiceVersion(context.scope(change.component()), wanted.version());
            } else if (cluster.component(change.component()).workload().has(Workload.Trait.TAKES_IMAGES)) {
                context.activities(WorkloadActivities.class)
                        .requireAcceptable(context.scope(change.component()), change.to());
            }
        }
        return plan;
    }
}
