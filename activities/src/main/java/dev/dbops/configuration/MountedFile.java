package dev.dbops.configuration;

import org.jspecify.annotations.Nullable;

/**
 * A key of a ConfigMap or a Secret as a pod sees it.
 *
 * @param container null where only an init container mounts it, so that it cannot be looked at in a running member
 * @param refreshed whether a running pod sees changes, which it does not through a subPath
 */
public record MountedFile(FileRef ref, @Nullable String container, String path, boolean refreshed) {}
