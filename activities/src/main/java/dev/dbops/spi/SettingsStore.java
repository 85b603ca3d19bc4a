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

/** Where a platform keeps one component's configuration files, and who brings a change to its members. */
public interface SettingsStore {
    List<MountedFile> files();

    /** The file as it is stored now. */
    String read(FileRef file);

    /** Who other than dbops last changed the file. */
    default String lastWriter(FileRef file) {
        return "someone else";
    }

    /** Refuses files that must not be changed, and returns what the user should know about changing the rest. */
    List<String> requireWritable(Collection<FileRef> files);

    /**
     * Stores each file's {@code after}, provided that it still is its {@code before}. Otherwise it throws an exception
     * that will be retried, and the caller decides again from a fresh read.
     */
    void write(List<FileDiff> versions);

    /** Makes the files' former field managers theirs again. It is asked after every write, also one that a retry found made. */
    default void giveBack(Collection<FileRef> files) {}

    /** The tool that deploys the file from a source. */
    default Optional<Deployer> deployer(FileRef file) {
        return Optional.empty();
    }

    /** The file in which the platform knows these settings to belong. */
    default Optional<FileRef> fileFor(List<String> keys) {
        return Optional.empty();
    }

    /** The format that the platform declares for a file. */
    default Optional<Syntax> syntax(FileRef file) {
        return Optional.empty();
    }

    /**
     * Refuses a change that an operator would drop, and gives the version its {@link Rendering}.
     *
     * @param changed the keys whose values differ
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
