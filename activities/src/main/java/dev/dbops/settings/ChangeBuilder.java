package dev.dbops.settings;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Workload;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.format.FormatException;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.SettingsActivities.Requested;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import dev.dbops.spi.SettingsDriver.Source;
import io.fabric8.kubernetes.api.model.Container;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes the new configuration files and settings for a reconfigure request, or refuses the request. Writes nothing. */
record ChangeBuilder(ComponentConfig config, SettingsHistory history, Optional<PodExec> member, CopiedFiles copies) {
    static ChangeBuilder of(ComponentConfig config, Component seen, SettingsHistory history) {
        Optional<PodExec> member = config.memberToAsk(seen);
        return new ChangeBuilder(config, history, member, new CopiedFiles(config, member));
    }

    SettingsChange build(Requested requested) {
        try {
            SettingsChange settings =
                    requested.restore() != null ? undo(requested.restore()) : change(unseal(requested.files()));
            member.ifPresent(exec -> config.driver().parse(exec, settings.files(), settings.edits()));
            return settings;
        } catch (FormatException invalid) {
            throw new Refusal(String.valueOf(invalid.getMessage()));
        }
    }

    private List<FileChange> unseal(List<FileChange> changes) {
        SealingKeys keys = new SealingKeys(config.state().api());
        ClusterRef cluster = config.state().cluster();
        return changes.stream()
                .map(change -> change.withFreeText(text -> keys.open(text, cluster)))
                .toList();
    }

    private SettingsChange change(List<FileChange> changes) {
        Set<String> secretKeys = history.secretKeys();
        Map<Optional<FileRef>, FileEditor> editors = new LinkedHashMap<>();
        for (FileChange change : changes) {
            FileEditor editor = editors.computeIfAbsent(config.fileFor(change), file -> editor(file, secretKeys));
            if (change.content() != null) {
                editor.replace(change.content());
            }
            change.set().forEach((key, value) -> editor.set(key, value, false));
            change.setFromSecret().forEach((key, field) -> editor.set(key, config.secret(field), true));
            change.unset().forEach(key -> editor.set(key, null, false));
        }
        List<SettingDiff> edits = new ArrayList<>();
        List<FileDiff> files = new ArrayList<>();
        for (FileEditor editor : editors.values()) {
            List<SettingDiff> asked = editor.edits();
            List<SettingDiff> examined = config.driver().examine(member, asked).stream()
                    .filter(edit -> edit.file() != null || !editor.onlyAbsentFromContent(edit))
                    .map(this::adjustForMount)
                    .toList();
            edits.addAll(examined);
            FileDiff file = editor.result(examined);
            if (file != null && (file.changes() || examined.stream().anyMatch(edit -> edit.file() != null))) {
                List<String> changed = asked.stream()
                        .filter(SettingDiff::changes)
                        .map(SettingDiff::key)
                        .toList();
                files.add(config.store().prepare(file, changed, editor.parameters()));
            }
        }
        edits.forEach(this::requireNotOwned);
        return new SettingsChange(files, edits, secretKeys, null);
    }

    private FileEditor editor(Optional<FileRef> file, Set<String> secretKeys) {
        FileRef ref = file.orElse(null);
        Syntax syntax = ref == null
                ? config.driver().databaseStore().orElseThrow().syntax()
                : config.syntax(ref).orElse(null);
        return new FileEditor(ref, syntax, ref == null ? "" : read(ref), secretKeys);
    }

    private String read(FileRef file) {
        return history.beforeThisRun(file, config.store().read(file));
    }

    /** Refuses to change a setting stored in the database (as in Patroni's DCS) if an operator owns the workload, since it would undo the change. */
    private void requireNotOwned(SettingDiff edit) {
        Workload workload = config.state().workload();
        if (edit.file() == null && edit.changes() && workload.owner() != null) {
            throw new Refusal(edit.key() + " is kept in " + config.driver().databaseStoreName() + ", and "
                    + workload.title() + " is owned by " + workload.owner()
                    + ", which would undo the change; make the change in that owner's spec instead");
        }
    }

    /** Marks a reloadable setting as needing a new pod if the running program would not see the updated file, as with a subPath mount. */
    private SettingDiff adjustForMount(SettingDiff edit) {
        FileRef file = edit.file();
        boolean stale = file != null
                && (!config.mounted(file).refreshed() || (!config.driver().readsBack(edit) && !config.visible(file)));
        if (stale
                && (edit.effect() == Effect.RELOAD_ONLY
                        || (edit.effect() == Effect.RELOAD && config.driver().sendsValue(edit)))) {
            return edit; // The stale file does not matter: a command such as Redis' CONFIG SET applies this setting.
        }
        if (stale && (edit.effect().live() || edit.effect() == Effect.UNKNOWN)) {
            return edit.with(Effect.NOT_REFRESHED, edit.builtIn());
        }
        // If the pod copies the file at startup, a reload may read the stale copy, so its effect is unknown.
        boolean reloads = edit.effect() == Effect.RELOAD || edit.effect() == Effect.WATCHED;
        return file != null && reloads && copies.copiedAtStart(file) ? edit.with(Effect.UNKNOWN, edit.builtIn()) : edit;
    }

    private SettingsChange undo(String operation) {
        SettingsChange saved = history.savedBy(operation);
        List<FileDiff> files = new ArrayList<>();
        for (FileDiff file : saved.files()) {
            String text = read(file.ref());
            if (!file.isAfter(text)) {
                throw changedSince(file.toString(), operation);
            }
            files.add(new FileDiff(file.ref(), file.syntax(), file.before(), text, file.rendering()));
        }
        if (!saved.editsInDatabaseStore().isEmpty()) {
            DatabaseStore store =
                    config.driver().databaseStore().orElseThrow(() -> changedSince("the database engine", operation));
            Map<String, String> stored = store.read(member.orElseThrow(() -> new Refusal("no member is running, so "
                    + store.name() + " cannot be read to restore the previous settings; start the database first")));
            for (SettingDiff edit : saved.editsInDatabaseStore()) {
                if (!store.holds(stored.get(edit.key()), edit.after())) {
                    throw changedSince(edit.key() + " in " + store.name(), operation);
                }
            }
        }
        return new SettingsChange(files, saved.edits(), saved.secretKeys(), null).reversed();
    }

    private static Refusal changedSince(String what, String operation) {
        return new Refusal(what + " is no longer as " + operation + " left it, and restoring would overwrite the later"
                + " change; use dbops reconfigure to set the values you want");
    }

    /** Detects configuration files that the pod copies before use, so that a change to the ConfigMap does not reach the running program. */
    static final class CopiedFiles {
        private final ComponentConfig config;
        private final Optional<PodExec> member;
        private final Map<FileRef, Source> sources = new HashMap<>();

        CopiedFiles(ComponentConfig config, Optional<PodExec> member) {
            this.config = config;
            this.member = member;
        }

        /** Returns whether the program reads a copy of the file that was made at pod startup. If the database reports which file it loaded, that decides. */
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
                    warnings.add(
                            prefix + "it was started with another file. dbops changes that file too, but found nothing"
                                    + " that copies the mounted file over it, so a new pod may have the old values");
                } else if (copiedAtStart(file) && copier(file) != null) {
                    warnings.add(prefix + copier(file)
                            + ". The copy keeps the old values until the member's pod is replaced");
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
            String path =
                    path(config.database(), file).orElse(config.mounted(file).path());
            if (member.isEmpty() || !config.driver().recognises(file)) {
                return Source.UNKNOWN;
            }
            SettingsDriver engine = config.driver().engine().orElseThrow();
            return sources.computeIfAbsent(file, absent -> engine.source(member.get(), path));
        }

        /** Describes where a startup script or an init container copies the file, for a message. Returns null if none does. */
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
}
