package dev.dbops.operation;

import dev.dbops.cluster.ClusterRef;
import java.time.Duration;

/** The component on which an activity acts, and how long it may wait, counted over all its attempts. */
public record Scope(ClusterRef cluster, String component, Duration limit) {}
