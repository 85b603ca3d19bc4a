package dev.dbops.revision;

import dev.dbops.platform.Clusters;
import dev.dbops.watch.AutoStart;

/** What {@link RolloutWatcher} needs to start rollouts. */
public record AutoRollouts(Clusters clusters, AutoStart start) {}
