package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.operation.Reach;
import dev.dbops.operation.Run;
import dev.dbops.operation.Step;

/** Gets the stored files into the running pods without the kubelet's delay. */
record DeliverSettings(String component, Revision revision) implements Step {
    @Override
    public String name() {
        return "deliver the " + (revision == Revision.NEW ? "new" : "restored") + " settings to " + component;
    }

    @Override
    public Reach reach(Cluster cluster) {
        return Reach.NOTHING;
    }

    @Override
    public Outcome run(Run run) {
        run.activities(SettingsActivities.class).deliverSettings(run.scope(component), revision);
        return Outcome.done("the running members have them");
    }
}
