package dev.dbops.reconfigure;

import dev.dbops.operation.Run;
import dev.dbops.operation.Step;

/** Has one member take the settings up while it runs. */
record ReloadMember(String component, Revision revision, String member) implements Step {
    @Override
    public String name() {
        return "reload " + member;
    }

    @Override
    public Outcome run(Run run) {
        return Outcome.done(
                run.activities(SettingsActivities.class).reloadMember(run.scope(component), revision, member));
    }
}
