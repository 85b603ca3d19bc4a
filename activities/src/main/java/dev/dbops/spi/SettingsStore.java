package dev.dbops.spi;

import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Workload.Deployer;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileDiff.Rendering;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.format.Syntax;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and writes one component's configuration files, whether they are in ConfigMaps, Secrets or an operator's resources. */
public interface SettingsStore {
    List<MountedFile> files();

    String read(FileRef file);

    /** Returns the name of the last writer of the file other than dbops, for use in messages. */
    default String lastWriter(FileRef file) {
        return "someone else";
    }

    /** Throws a Refusal if any of the files must not be changed. Otherwise returns any warnings about changing them. */
    List<String> requireWritable(Collection<FileRef> files);

    /**
     * Stores each file's new text, provided that the stored text still equals the diff's {@code before}. Otherwise throws a transient error,
     * so that the caller reads the file again.
     */
    void write(List<FileDiff> versions);

    /** Hands the files back to their previous server-side apply field managers. Called even if a retry found the files already written. */
    default void giveBack(Collection<FileRef> files) {}

    default Optional<Deployer> deployer(FileRef file) {
        return Optional.empty();
    }

    /** Returns the configuration file that these settings belong in, or empty if that is not known. */
    default Optional<FileRef> fileFor(List<String> keys) {
        return Optional.empty();
    }

    default Optional<Syntax> syntax(FileRef file) {
        return Optional.empty();
    }

    /**
     * Prepares a change to a file that an operator generates, by adding its {@link Rendering}. Throws a Refusal if the operator would ignore it.
     *
     * @param changed the keys whose values change
     * @param parameters the keys and values as the user gave them; empty unless the request only sets values
     */
    default FileDiff prepare(FileDiff file, List<String> changed, Map<String, String> parameters) {
        return file;
    }

    /** Whether an operator reloads or restarts the members by itself, once the files are written. */
    default boolean operated() {
        return false;
    }

    /** Returns what the operator has not yet done to apply these files, or empty if it has finished. Throws if the operator has given up. */
    default Optional<Pending> unfinished(Collection<FileRef> files) {
        return Optional.empty();
    }
}
