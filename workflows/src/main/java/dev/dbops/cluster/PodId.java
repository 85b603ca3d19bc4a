package dev.dbops.cluster;

import org.jspecify.annotations.Nullable;

/** A pod's name and UID, which tell it apart from a replacement pod of the same name. The UID is null if the pod did not exist. */
public record PodId(String name, @Nullable String uid) {}
