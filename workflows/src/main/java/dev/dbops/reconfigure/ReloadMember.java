package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.util.List;

/** Has one member take the settings up while it runs. */
record ReloadMember(String component, SettingsVersion revision, String member) implements Step {
    @Override
    public Label label() {
        return Label.of("reload " + member, "reload", member);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.members(cluster.component(component), List.of(member));
    }

    @Override
    public Outcome run(StepContext context) {
        return Outcome.done(
                context.activities(SettingsActivities.class).reloadMember(context.scope(component), revision, member));
    }
}
