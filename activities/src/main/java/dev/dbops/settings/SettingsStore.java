package dev.dbops.settings;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Where a platform keeps one component's configuration files, and who brings a change to its members. */
public interface SettingsStore {
    List<MountedFile> files();

    /** The file as it is stored now. */
    String read(FileRef file);

    /** Refuses files that must not be changed, and returns what the user should know about changing the rest. */
    List<String> requireWritable(Collection<FileRef> files);

    /**
     * Stores each file's {@code after}, provided that it still is its {@code before}. Otherwise it throws an exception
     * that will be retried, and the caller decides again from a fresh read.
     */
    void write(List<FileVersion> versions);

    /** Whether an operator reloads or restarts the members by itself, once the files are written. */
    default boolean operated() {
        return false;
    }

    /** What the operator has still to do about these files, if anything. Throws a permanent failure if it has given up. */
    default Optional<String> unfinished(Collection<FileRef> files) {
        return Optional.empty();
    }
}
