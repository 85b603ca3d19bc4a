package dev.dbops.operation;

import dev.dbops.cluster.Cluster;

/** A step that the plan found no need for. */
public record Skip(String name, String reason) implements Step {
    @Override
    public Reach reach(Cluster cluster) {
        return Reach.NOTHING;
    }

    @Override
    public Outcome run(Run run) {
        return Outcome.skipped(reason);
    }
}
