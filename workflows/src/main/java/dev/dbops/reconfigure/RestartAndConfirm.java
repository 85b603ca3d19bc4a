package dev.dbops.reconfigure;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.PodId;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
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
    public Outcome run(Run run) {
        if (SAFE_BY_DEFAULT.applies() && revision == SettingsVersion.NEW) {
            run.activities(SettingsActivities.class).requireStored(run.scope(restart.component()));
        }
        restart.run(run);
        List<String> members = restart.pods().stream().map(PodId::name).toList();
        return Outcome.done(run.activities(SettingsActivities.class)
                .confirmMembers(run.scope(restart.component()), revision, members));
    }
}
