package dev.dbops.settings;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Workload;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.format.FormatException;
import dev.dbops.reconfigure.Effect;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.SettingsActivities.Requested;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Builds the new files and settings from a request, or refuses it. Writes nothing. */
final class ChangeBuilder {
    private final ComponentConfig config;
    private final SettingsHistory history;
    private final Optional<PodExec> member;
    private final CopiedFiles copies;

    ChangeBuilder(ComponentConfig config, Component seen, SettingsHistory history) {
        this.config = config;
        this.history = history;
        this.member = config.memberToAsk(seen);
        this.copies = new CopiedFiles(config, member);
    }

    CopiedFiles copies() {
        return copies;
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
        if (file.isEmpty()) {
            return new FileEditor(
                    null, config.driver().databaseStore().orElseThrow().syntax(), "", secretKeys);
        }
        FileRef ref = file.get();
        return new FileEditor(
                ref, config.syntax(ref).orElse(null), config.store().read(ref), secretKeys);
    }

    /** An operator may overwrite the settings stored in the database, from its own resource, at any time. */
    private void requireNotOwned(SettingDiff edit) {
        Workload workload = config.state().workload();
        if (edit.file() == null && edit.changes() && workload.owner() != null) {
            throw new Refusal(edit.key() + " is kept in " + config.driver().databaseStoreName() + ", and "
                    + workload.title() + " is owned by " + workload.owner()
                    + ", which would undo the change; make it there instead");
        }
    }

    /** A dynamic setting still needs a new pod if the running program would not see the new file. */
    private SettingDiff adjustForMount(SettingDiff edit) {
        FileRef file = edit.file();
        boolean stale = file != null
                && (!config.mounted(file).refreshed() || (!config.driver().readsBack(edit) && !config.visible(file)));
        if (stale && edit.effect() == Effect.RELOAD_ONLY) {
            return edit; // It is set on the running database directly, without the file.
        }
        if (stale && (edit.effect().live() || edit.effect() == Effect.UNKNOWN)) {
            return edit.with(Effect.NOT_REFRESHED, edit.builtIn());
        }
        // A reload would read the old copy, unless the reload command makes a new one, which only the user knows.
        boolean reloads = edit.effect() == Effect.RELOAD || edit.effect() == Effect.WATCHED;
        return file != null && reloads && copies.copiedAtStart(file) ? edit.with(Effect.UNKNOWN, edit.builtIn()) : edit;
    }

    private SettingsChange undo(String operation) {
        SettingsChange saved = history.savedBy(operation);
        List<FileDiff> files = new ArrayList<>();
        for (FileDiff file : saved.files()) {
            String text = config.store().read(file.ref());
            if (!file.isAfter(text)) {
                throw changedSince(file.toString(), operation);
            }
            files.add(new FileDiff(file.ref(), file.syntax(), file.before(), text, file.rendering()));
        }
        if (!saved.editsInDatabaseStore().isEmpty()) {
            DatabaseStore store =
                    config.driver().databaseStore().orElseThrow(() -> changedSince("the engine", operation));
            Map<String, String> stored = store.read(member.orElseThrow(
                    () -> new Refusal("no member is running, so " + store.name() + " cannot be read")));
            for (SettingDiff edit : saved.editsInDatabaseStore()) {
                if (!Objects.equals(stored.get(edit.key()), edit.after())) {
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
}
