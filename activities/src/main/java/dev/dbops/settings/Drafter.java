package dev.dbops.settings;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Workload;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.format.FormatException;
import dev.dbops.reconfigure.Effect;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.SettingsActivities;
import dev.dbops.settings.SettingsHistory.Backup;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Turns a request into the exact files and settings to store, or refuses it. Writes nothing. */
final class Drafter {
    private final ComponentConfig config;
    private final List<Backup> earlier;
    private final Optional<PodExec> witness;
    private final Copies copies;

    /** @param seen its primary, or failing that a member that runs, is the one to ask */
    Drafter(ComponentConfig config, Component seen, List<Backup> earlier) {
        this.config = config;
        this.earlier = earlier;
        this.witness = witness(seen).map(config::console);
        this.copies = new Copies(config, seen);
    }

    Copies copies() {
        return copies;
    }

    static Optional<String> witness(Component component) {
        return component.members().stream()
                .filter(member -> member.health() != Health.DOWN)
                .max(Comparator.comparing(Member::leads)
                        .thenComparing(Member::healthy)
                        .thenComparing(member -> member.health() != Health.UNKNOWN))
                .map(Member::name);
    }

    SettingsChange draft(SettingsActivities.Requested wanted) {
        try {
            SettingsChange settings =
                    wanted.restore() != null ? restoration(wanted.restore()) : change(opened(wanted.files()));
            witness.ifPresent(member -> config.driver().parse(member, settings.files(), settings.edits()));
            return settings;
        } catch (FormatException impossible) {
            throw new Refusal(String.valueOf(impossible.getMessage()));
        }
    }

    Optional<PodExec> witness() {
        return witness;
    }

    private List<FileChange> opened(List<FileChange> changes) {
        SealingKeys keys = new SealingKeys(config.state().api());
        return changes.stream()
                .map(change -> change.withFreeText(
                        text -> keys.open(text, config.state().cluster())))
                .toList();
    }

    private SettingsChange change(List<FileChange> changes) {
        Set<String> secretKeys = new TreeSet<>();
        earlier.forEach(backup -> secretKeys.addAll(backup.settings().secretKeys()));
        Map<Optional<FileRef>, FileDraft> drafts = new LinkedHashMap<>();
        for (FileChange change : changes) {
            Optional<FileRef> file = fileOf(config, change);
            FileDraft draft = drafts.computeIfAbsent(
                    file,
                    absent -> file.map(ref -> new FileDraft(
                                    ref,
                                    config.syntax(ref).orElse(null),
                                    config.store().read(ref),
                                    secretKeys))
                            .orElseGet(() -> new FileDraft(
                                    null,
                                    config.driver()
                                            .databaseStore()
                                            .orElseThrow()
                                            .syntax(),
                                    "",
                                    secretKeys)));
            if (change.content() != null) {
                draft.replace(change.content());
            }
            change.set().forEach((key, value) -> draft.set(key, value, false));
            change.setFromSecret().forEach((key, field) -> draft.set(key, config.secret(field), true));
            change.unset().forEach(key -> draft.set(key, null, false));
        }
        List<SettingDiff> edits = new ArrayList<>();
        List<FileDiff> files = new ArrayList<>();
        for (FileDraft draft : drafts.values()) {
            List<SettingDiff> placed = config.driver().examine(witness, draft.edits()).stream()
                    .filter(edit -> edit.file() != null || !draft.merelyDropped(edit))
                    .map(this::allowForMount)
                    .toList();
            edits.addAll(placed);
            draft.version(placed)
                    .filter(file -> file.changes() || placed.stream().anyMatch(edit -> edit.file() != null))
                    .map(file -> config.store()
                            .prepare(
                                    file,
                                    draft.edits().stream()
                                            .filter(SettingDiff::changes)
                                            .map(SettingDiff::key)
                                            .toList(),
                                    draft.parameters()))
                    .ifPresent(files::add);
        }
        edits.stream()
                .filter(edit -> edit.file() == null && edit.changes())
                .findFirst()
                .ifPresent(this::requireNoOwner);
        return new SettingsChange(files, edits, secretKeys);
    }

    /** An operator writes the database's own store from its resource, at a time of its choosing. */
    private void requireNoOwner(SettingDiff edit) {
        Workload workload = config.state().workload();
        if (workload.owner() != null) {
            throw new Refusal(edit.key() + " is kept in "
                    + config.driver().databaseStore().map(DatabaseStore::name).orElse("the database")
                    + ", and " + workload.title() + " is owned by " + workload.owner()
                    + ", which would undo the change; make it there instead");
        }
    }

    /** Empty for the database's own store. */
    static Optional<FileRef> fileOf(ComponentConfig config, FileChange change) {
        return FileChoice.of(located(config, change), config.component(), config.files(), config.driver())
                .map(MountedFile::ref);
    }

    private static FileChange located(ComponentConfig config, FileChange change) {
        return change.file() != null || change.configMap() != null
                ? change
                : config.store()
                        .fileFor(change.keys())
                        .map(ref -> change.in(ref.configMap(), ref.name()))
                        .orElse(change);
    }

    private SettingDiff allowForMount(SettingDiff edit) {
        FileRef file = edit.file();
        boolean stale = file != null
                && (!config.mounted(file).refreshed() || (!config.driver().readsBack(edit) && !config.visible(file)));
        if (stale && edit.effect() == Effect.RELOAD_ONLY) {
            return edit; // It is told to the running database, and so does not need the file.
        }
        if (stale && (edit.effect().live() || edit.effect() == Effect.UNKNOWN)) {
            return edit.with(Effect.NOT_REFRESHED, edit.builtIn());
        }
        // A reload would read the old copy, unless its command makes a new one, which only the user can tell.
        boolean reloads = edit.effect() == Effect.RELOAD || edit.effect() == Effect.WATCHED;
        return file != null && reloads && copies.madeAtStart(file) ? edit.with(Effect.UNKNOWN, edit.builtIn()) : edit;
    }

    private SettingsChange restoration(String operation) {
        SettingsChange saved = earlier.stream()
                .filter(backup -> backup.operation().equals(operation))
                // A run that was reset saves again, perhaps after the change was already stored.
                .max(Comparator.comparing(backup -> backup.settings().changes()))
                .orElseThrow(() -> new Refusal(nothingSaved(operation)))
                .settings();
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
            Map<String, String> stored = store.read(
                    witness.orElseThrow(() -> new Refusal("no member runs, so " + store.name() + " cannot be read")));
            for (SettingDiff edit : saved.editsInDatabaseStore()) {
                if (!Objects.equals(stored.get(edit.key()), edit.after())) {
                    throw changedSince(edit.key() + " in " + store.name(), operation);
                }
            }
        }
        return new SettingsChange(files, saved.edits(), saved.secretKeys()).reversed();
    }

    static String nothingSaved(String operation) {
        return "no settings saved by " + operation + " are left: it wrote none, or is not among the last "
                + SettingsHistory.KEPT;
    }

    private static Refusal changedSince(String what, String operation) {
        return new Refusal(
                what + " is no longer as " + operation + " left it, and restoring would overwrite the later change;"
                        + " use dbops reconfigure to set the values you want");
    }
}
