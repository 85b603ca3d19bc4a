package dev.dbops.settings;

import dev.dbops.cluster.Names;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.FileChange;
import java.util.List;
import java.util.Optional;

/** Which of a component's files a change means. */
final class FileChoice {
    private FileChoice() {}

    /** Empty where no file was named, none is the database's own, and the database keeps settings by itself. */
    static Optional<MountedFile> of(
            FileChange change, String component, List<MountedFile> mounted, SettingsDrivers driver) {
        List<MountedFile> named = mounted.stream()
                .filter(file -> change.file() == null || file.ref().name().equals(change.file()))
                .filter(file ->
                        change.configMap() == null || ("-" + file.ref().configMap()).endsWith("-" + change.configMap()))
                .toList();
        List<MountedFile> exact = named.stream()
                .filter(file -> file.ref().configMap().equals(change.configMap()))
                .toList();
        boolean unnamed = change.file() == null && change.configMap() == null;
        List<MountedFile> fitting = (exact.isEmpty() ? named : exact)
                .stream()
                        .filter(file -> !unnamed || mayBeSettings(file.ref(), driver))
                        .toList();
        List<MountedFile> own = fitting.stream()
                .filter(file -> driver.recognise(file.ref().name()).isPresent())
                .toList();
        if (own.isEmpty()
                && unnamed
                && change.content() == null
                && driver.databaseStore().isPresent()) {
            return Optional.empty();
        }
        List<MountedFile> choices = configMapsFirst(own.isEmpty() ? fitting : own);
        if (choices.size() == 1) {
            return Optional.of(choices.get(0));
        }
        if (mounted.isEmpty()) {
            throw new Refusal(component
                    + " mounts no ConfigMap or Secret with a text file in it, so there is nothing to reconfigure");
        }
        String asked = (change.configMap() == null ? "" : change.configMap() + "/")
                + (change.file() == null ? "" : change.file());
        throw new Refusal(component
                + (!choices.isEmpty()
                        ? " mounts several files"
                        : unnamed ? " mounts no file that is known to hold settings" : " mounts no file " + asked)
                + "; choose with --file from " + names(choices.isEmpty() ? mounted : choices));
    }

    /** Most of a Secret's files are keys, passwords and clients' logins, such as .my.cnf. */
    private static boolean mayBeSettings(FileRef file, SettingsDrivers driver) {
        return !file.secret()
                || (!file.name().matches("(?i)\\..*|.*(client|credential|password|exporter).*")
                        && (driver.engine().isPresent() ? driver.recognise(file.name()) : Syntax.ofFile(file.name()))
                                .isPresent());
    }

    private static List<MountedFile> configMapsFirst(List<MountedFile> files) {
        List<MountedFile> inConfigMaps =
                files.stream().filter(file -> !file.ref().secret()).toList();
        return inConfigMaps.isEmpty() ? files : inConfigMaps;
    }

    private static String names(List<MountedFile> files) {
        boolean unique =
                files.stream().map(file -> file.ref().name()).distinct().count() == files.size();
        return Names.list(files.stream()
                .map(file -> unique ? file.ref().name() : file.ref().toString())
                .toList());
    }
}
