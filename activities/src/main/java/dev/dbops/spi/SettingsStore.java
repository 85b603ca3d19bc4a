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

/** Reads and writes one component's configuration files, wherever its platform keeps them. */
public interface SettingsStore {
    List<MountedFile> files();

    /** The file's currently stored text. */
    String read(FileRef file);

    /** Who other than dbops last changed the file. */
    default String lastWriter(FileRef file) {
        return "someone else";
    }

    /** Refuses files that must not be changed, and returns warnings about changing the others. */
    List<String> requireWritable(Collection<FileRef> files);

    /**
     * Stores each file's {@code after}, provided that it still equals its {@code before}. Otherwise throws a transient
     * error, and the caller reads the file again.
     */
    void write(List<FileDiff> versions);

    /** Returns the files to their previous field managers. Called after every write, even one that a retry skipped. */
    default void giveBack(Collection<FileRef> files) {}

    /** The tool that deploys the file, such as Helm or Argo CD. */
    default Optional<Deployer> deployer(FileRef file) {
        return Optional.empty();
    }

    /** The file that these settings belong in, if the platform knows. */
    default Optional<FileRef> fileFor(List<String> keys) {
        return Optional.empty();
    }

    /** The format that the platform declares for a file. */
    default Optional<Syntax> syntax(FileRef file) {
        return Optional.empty();
    }

    /**
     * Refuses a change that the operator would ignore, and adds the {@link Rendering} that {@link #write} will need.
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

    /** What the operator has still to do about these files, if anything. Throws a permanent failure if it has given up. */
    default Optional<Pending> unfinished(Collection<FileRef> files) {
        return Optional.empty();
    }
}
