package dev.dbops.cluster;

import org.jspecify.annotations.Nullable;

/** One life of a pod: acting on it cannot touch its replacement. The UID is null where there was no pod. */
public record PodId(String name, @Nullable String uid) {}
