package dev.dbops.settings;

import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.SettingsDriver.Source;
import io.fabric8.kubernetes.api.model.Container;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Detects files that the program reads only through a copy, which a change to the ConfigMap does not update. */
final class CopiedFiles {
    private final ComponentConfig config;
    private final Optional<PodExec> member;
    private final Map<FileRef, Source> sources = new HashMap<>();

    CopiedFiles(ComponentConfig config, Optional<PodExec> member) {
        this.config = config;
        this.member = member;
    }

    /** Whether the copy is made only when a pod starts. What the database reports overrides what its scripts suggest. */
    boolean copiedAtStart(FileRef file) {
        boolean onlyInOtherContainer = path(config.database(), file).isEmpty()
                && (config.driver().recognises(file) || config.mounted(file).container() == null);
        return (copier(file) != null || source(file) == Source.ANOTHER || onlyInOtherContainer)
                && source(file) != Source.THIS_FILE
                && source(file) != Source.KEPT_COPY
                && !config.driver().reloadsFrom(config.mounted(file).path());
    }

    List<String> warnings(List<FileRef> files) {
        List<String> warnings = new ArrayList<>();
        for (FileRef file : files) {
            String prefix = config.component() + " does not read the mounted " + file.name() + " itself: ";
            if (source(file) == Source.KEPT_COPY && copier(file) == null) {
                warnings.add(prefix + "it was started with another file. dbops changes that one too, but found nothing"
                        + " that copies the mounted file over it, so a new pod may have the old values");
            } else if (copiedAtStart(file) && copier(file) != null) {
                warnings.add(
                        prefix + copier(file) + ". The copy keeps the old values until the member's pod is replaced");
            } else if (copiedAtStart(file)) {
                String reason = source(file) == Source.ANOTHER
                        ? "it was started with another file"
                        : "only another container mounts it";
                warnings.add(prefix + reason + ". The change can only be verified in a new pod");
            }
        }
        return warnings;
    }

    private Source source(FileRef file) {
        String path = path(config.database(), file).orElse(config.mounted(file).path());
        if (member.isEmpty() || !config.driver().recognises(file)) {
            return Source.UNKNOWN;
        }
        SettingsDriver engine = config.driver().engine().orElseThrow();
        return sources.computeIfAbsent(file, absent -> engine.source(member.get(), path));
    }

    /** Describes the start command that copies the file, if there is one. */
    private @Nullable String copier(FileRef file) {
        for (Container init : config.state().podSpec().getInitContainers()) {
            Optional<String> place = copying(init, file);
            if (place.isPresent()) {
                return "init container " + init.getName() + " copies it, in " + place.get();
            }
        }
        return copying(config.database(), file)
                .map(place -> "it is copied in " + place)
                .orElse(null);
    }

    private Optional<String> copying(Container container, FileRef file) {
        return path(container, file)
                .flatMap(path -> config.startCommand(container).copying(path));
    }

    private Optional<String> path(Container container, FileRef file) {
        return MountedFile.find(config.filesOf(container), file).map(MountedFile::path);
    }
}
