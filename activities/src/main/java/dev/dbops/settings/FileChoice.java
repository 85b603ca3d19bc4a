package dev.dbops.settings;

import com.google.common.base.Strings;
import dev.dbops.cluster.Names;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.FileChange;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Decides which of a component's mounted files a change applies to. */
final class FileChoice {
    private FileChoice() {}

    /** Returns the file to change, or empty if the request names no file and the settings belong in the database itself, as with Patroni's DCS. */
    static Optional<FileRef> of(
            FileChange change, String component, List<MountedFile> mounted, SettingsDrivers driver) {
        List<FileRef> all = mounted.stream().map(MountedFile::ref).toList();
        List<FileRef> named = all.stream()
                .filter(file -> change.file() == null || file.name().equals(change.file()))
                .filter(file ->
                        change.configMap() == null || ("-" + file.configMap()).endsWith("-" + change.configMap()))
                .toList();
        boolean unnamed = change.file() == null && change.configMap() == null;
        List<FileRef> candidates = prefer(named, file -> file.configMap().equals(change.configMap())).stream()
                .filter(file -> !unnamed || mayHoldSettings(file, driver))
                .toList();
        boolean hasOwnFile = candidates.stream().anyMatch(driver::recognises);
        if (!hasOwnFile
                && unnamed
                && change.content() == null
                && driver.databaseStore().isPresent()) {
            return Optional.empty();
        }
        List<FileRef> choices = prefer(prefer(candidates, driver::recognises), file -> !file.secret());
        if (choices.size() == 1) {
            return Optional.of(choices.get(0));
        } else if (all.isEmpty()) {
            throw new Refusal(
                    component
                            + " mounts no ConfigMap or Secret with a text file in it, so there is nothing to reconfigure; change the flags or variables in its pod template, or mount a configuration file");
        } else if (!choices.isEmpty()) {
            throw new Refusal(component + " mounts several files" + chooseFrom(choices));
        }
        String asked =
                (change.configMap() == null ? "" : change.configMap() + "/") + Strings.nullToEmpty(change.file());
        throw new Refusal(component + " mounts no file " + (unnamed ? "that is known to hold settings" : asked)
                + chooseFrom(all));
    }

    /** Returns whether the file could be the server's configuration. Most files in Secrets are instead keys, passwords or client logins (.my.cnf). */
    private static boolean mayHoldSettings(FileRef file, SettingsDrivers driver) {
        boolean credentials = file.name().matches("(?i)\\..*|.*(client|credential|password|exporter).*");
        boolean known = driver.engine().isPresent()
                ? driver.recognises(file)
                : Syntax.ofFile(file.name()).isPresent();
        return !file.secret() || (known && !credentials);
    }

    /** Returns the files that match the predicate, or all the files if none matches. */
    private static List<FileRef> prefer(List<FileRef> files, Predicate<FileRef> preferred) {
        List<FileRef> matching = files.stream().filter(preferred).toList();
        return matching.isEmpty() ? files : matching;
    }

    private static String chooseFrom(List<FileRef> files) {
        List<String> names = files.stream().map(FileRef::name).distinct().toList();
        List<String> paths = files.stream().map(FileRef::toString).toList();
        return "; choose with --file from " + Names.list(names.size() == files.size() ? names : paths);
    }
}
