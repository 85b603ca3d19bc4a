package dev.dbops.cluster;

import org.jspecify.annotations.Nullable;

/** One incarnation of a pod, so that acting on it cannot affect its replacement. The UID is null if there was no pod. */
public record PodId(String name, @Nullable String uid) {}
