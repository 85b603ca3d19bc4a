package dev.dbops.configuration;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A key of a ConfigMap or a Secret, as mounted in a pod.
 *
 * @param container null if only an init container mounts it, so that it cannot be read in a running member
 * @param refreshed whether a running pod sees changes to it, which is false for a subPath mount
 */
public record MountedFile(FileRef ref, @Nullable String container, String path, boolean refreshed) {

    public static Optional<MountedFile> find(List<MountedFile> files, FileRef ref) {
        return files.stream().filter(file -> file.ref().equals(ref)).findFirst();
    }
}
