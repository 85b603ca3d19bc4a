package dev.dbops.failover;

import org.jspecify.annotations.Nullable;

/**
 * Why a pod is fenced, as its dbops.dev/fenced annotation stores it. Later releases must be able to read it.
 *
 * @param operation the failover that fenced it
 * @param diverged whether it may have writes that the new primary lacks
 * @param promoted the member that was then promoted, or null if the failover has not come that far
 * @param membership its entry in the database's own configuration, to put back when it rejoins
 */
public record Fence(
        String operation,
        boolean diverged,
        @Nullable String promoted,
        @Nullable String membership) {}
