package dev.dbops.template;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.lifecycle.DataActivities;
import dev.dbops.lifecycle.Plan;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
import dev.dbops.steps.WorkloadActivities;

/** Asks whether each database and its operator would take the change, before anything is written. */
final class OperatorChecks {
    private OperatorChecks() {}

    static Plan passed(Plan plan, Cluster cluster, Run run) {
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
                run.activities(DataActivities.class).requireSameDatabase(run.scope(change.component()), wanted.image());
            }
            if (change.to() instanceof TemplateValue.ServiceVersion wanted) {
                run.activities(WorkloadActivities.class)
                        .requireServiceVersion(run.scope(change.component()), wanted.version());
            } else if (cluster.component(change.component()).workload().has(Workload.Trait.TAKES_IMAGES)) {
                run.activities(WorkloadActivities.class).requireAcceptable(run.scope(change.component()), change.to());
            }
        }
        return plan;
    }
}
