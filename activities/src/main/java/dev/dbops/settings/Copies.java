package dev.dbops.settings;

import dev.dbops.cluster.Component;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.SettingsDriver.Source;
import io.fabric8.kubernetes.api.model.Container;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the files that a program gets only as a copy, which a change to the ConfigMap does not reach. */
final class Copies {
    private final ComponentConfig config;
    private final Optional<PodExec> witness;
    private final Map<FileRef, Source> sources = new HashMap<>();

    Copies(ComponentConfig config, Component seen) {
        this.config = config;
        this.witness = Drafter.witness(seen).map(config::console);
    }

    /** Whether only a new pod gets a new copy. The database's own word counts for more than what its scripts seem to do. */
    boolean madeAtStart(FileRef file) {
        return (copier(file).isPresent() || source(file) == Source.ANOTHER || onlyElsewhere(file))
                && source(file) != Source.THIS_FILE
                && source(file) != Source.KEPT_COPY
                && !config.driver().reloadsFrom(config.mounted(file).path());
    }

    List<String> warnings(List<FileRef> files) {
        return files.stream()
                .flatMap(file -> warning(file)
                        .map(text ->
                                config.component() + " does not read the mounted " + file.name() + " itself: " + text)
                        .stream())
                .toList();
    }

    private Optional<String> warning(FileRef file) {
        Source source = source(file);
        if (source == Source.THIS_FILE) {
            return Optional.empty();
        } else if (copier(file).isPresent()) {
            return copier(file)
                    .filter(copier -> madeAtStart(file))
                    .map(copier -> copier + ". The copy keeps the old values until the member's pod is replaced");
        } else if (source == Source.KEPT_COPY) {
            return Optional.of("it was started with another file. That one is changed too, but nothing was seen to"
                    + " renew it from the mounted one, so a new pod may have the old values");
        }
        return Optional.of(
                        source == Source.ANOTHER
                                ? "it was started with another file"
                                : "only another container mounts it")
                .filter(reason -> madeAtStart(file))
                .map(reason -> reason + ". Only a new pod shows that the change lasts");
    }

    private boolean onlyElsewhere(FileRef file) {
        return path(config.database(), file).isEmpty()
                && (engine(file).isPresent() || config.mounted(file).container() == null);
    }

    private Source source(FileRef file) {
        String path = path(config.database(), file).orElse(config.mounted(file).path());
        return sources.computeIfAbsent(
                file,
                absent -> engine(file)
                        .flatMap(driver -> witness.map(member -> driver.source(member, path)))
                        .orElse(Source.UNKNOWN));
    }

    private Optional<SettingsDriver> engine(FileRef file) {
        return config.driver()
                .engine()
                .filter(each -> each.recognise(file.name()).isPresent());
    }

    private Optional<String> copier(FileRef file) {
        return config.state().podSpec().getInitContainers().stream()
                .flatMap(
                        init -> copying(init, file)
                                .map(place -> "init container " + init.getName() + " copies it, in " + place)
                                .stream())
                .findFirst()
                .or(() -> copying(config.database(), file).map(place -> "it is copied in " + place));
    }

    private Optional<String> copying(Container container, FileRef file) {
        return path(container, file).flatMap(path -> config.startup(container).copying(path));
    }

    private Optional<String> path(Container container, FileRef file) {
        return config.filesOf(container).stream()
                .filter(mounted -> mounted.ref().equals(file))
                .map(MountedFile::path)
                .findFirst();
    }
}
