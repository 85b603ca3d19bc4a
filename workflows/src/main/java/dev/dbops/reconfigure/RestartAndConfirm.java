package dev.dbops.reconfigure;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.PodId;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.RestartMembers;
import java.util.List;

/** A restart that is done only when the new pod has the settings. */
record RestartAndConfirm(RestartMembers restart, SettingsVersion revision) implements Step {
    @Override
    public Label label() {
        return restart.label();
    }

    @Override
    public Impact impact(Cluster cluster) {
        return restart.impact(cluster);
    }

    @Override
    public Outcome run(StepContext context) {
        if (SAFE_BY_DEFAULT.applies() && revision == SettingsVersion.NEW) {
            context.activities(SettingsActivities.class).requireStored(context.scope(restart.component()));
        }
        restart.run(context);
        List<String> members = restart.pods().stream().map(PodId::name).toList();
        return Outcome.done(context.activities(SettingsActivities.class)
                .confirmMembers(context.scope(restart.component()), revision, members));
    }
}
