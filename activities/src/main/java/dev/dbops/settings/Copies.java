package dev.dbops.settings;

import dev.dbops.cluster.Component;
import dev.dbops.spi.Console;
import dev.dbops.spi.FileRef;
import dev.dbops.spi.MountedFile;
import dev.dbops.spi.Program;
import dev.dbops.spi.Program.Source;
import io.fabric8.kubernetes.api.model.Container;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the files that a program gets only as a copy, which a change to the ConfigMap does not reach. */
final class Copies {
    private final SettingsSite site;
    private final Optional<Console> witness;
    private final Map<FileRef, Source> sources = new HashMap<>();

    Copies(SettingsSite site, Component seen) {
        this.site = site;
        this.witness = Drafter.witness(seen).map(site::console);
    }

    /** Whether only a new pod gets a new copy. The database's own word counts for more than what its scripts seem to do. */
    boolean madeAtStart(FileRef file) {
        return (copier(file).isPresent() || source(file) == Source.ANOTHER || onlyElsewhere(file))
                && source(file) != Source.THIS_FILE
                && source(file) != Source.KEPT_COPY
                && !site.program().reloadsFrom(site.mounted(file).path());
    }

    List<String> warnings(List<FileRef> files) {
        return files.stream()
                .flatMap(file -> warning(file)
                        .map(text ->
                                site.component() + " does not read the mounted " + file.name() + " itself: " + text)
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
        return path(site.database(), file).isEmpty()
                && (engine(file).isPresent() || site.mounted(file).container() == null);
    }

    private Source source(FileRef file) {
        String path = path(site.database(), file).orElse(site.mounted(file).path());
        return sources.computeIfAbsent(
                file,
                absent -> engine(file)
                        .flatMap(program -> witness.map(member -> program.source(member, path)))
                        .orElse(Source.UNKNOWN));
    }

    private Optional<Program> engine(FileRef file) {
        return site.program()
                .engine()
                .filter(each -> each.recognise(file.name()).isPresent());
    }

    private Optional<String> copier(FileRef file) {
        return site.site().state().podSpec().getInitContainers().stream()
                .flatMap(
                        init -> copying(init, file)
                                .map(place -> "init container " + init.getName() + " copies it, in " + place)
                                .stream())
                .findFirst()
                .or(() -> copying(site.database(), file).map(place -> "it is copied in " + place));
    }

    private Optional<String> copying(Container container, FileRef file) {
        return path(container, file).flatMap(path -> site.startup(container).copying(path));
    }

    private Optional<String> path(Container container, FileRef file) {
        return site.filesOf(container).stream()
                .filter(mounted -> mounted.ref().equals(file))
                .map(MountedFile::path)
                .findFirst();
    }
}
