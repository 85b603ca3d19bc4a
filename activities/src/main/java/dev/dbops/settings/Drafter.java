package dev.dbops.settings;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.format.FormatException;
import dev.dbops.reconfigure.Effect;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.SettingsChange;
import dev.dbops.settings.SettingsHistory.Backup;
import dev.dbops.spi.Console;
import dev.dbops.spi.Edit;
import dev.dbops.spi.FileRef;
import dev.dbops.spi.FileVersion;
import dev.dbops.spi.MountedFile;
import dev.dbops.spi.OwnStore;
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
    private final SettingsSite site;
    private final List<Backup> earlier;
    private final Optional<Console> witness;
    private final Copies copies;

    /** @param seen its primary, or failing that a member that runs, is the one to ask */
    Drafter(SettingsSite site, Component seen, List<Backup> earlier) {
        this.site = site;
        this.earlier = earlier;
        this.witness = witness(seen).map(site::console);
        this.copies = new Copies(site, seen);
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

    SavedSettings draft(SettingsChange wanted) {
        try {
            SavedSettings settings =
                    wanted.restore() != null ? restoration(wanted.restore()) : change(opened(wanted.files()));
            witness.ifPresent(member -> site.program().parse(member, settings.files(), settings.edits()));
            return settings;
        } catch (FormatException impossible) {
            throw new Refusal(String.valueOf(impossible.getMessage()));
        }
    }

    Optional<Console> witness() {
        return witness;
    }

    private List<FileChange> opened(List<FileChange> changes) {
        SealingKeys keys = new SealingKeys(site.site().api());
        return changes.stream()
                .map(change ->
                        change.withFreeText(text -> keys.open(text, site.site().cluster())))
                .toList();
    }

    private SavedSettings change(List<FileChange> changes) {
        Set<String> secretKeys = new TreeSet<>();
        earlier.forEach(backup -> secretKeys.addAll(backup.settings().secretKeys()));
        Map<Optional<FileRef>, FileDraft> drafts = new LinkedHashMap<>();
        for (FileChange change : changes) {
            Optional<FileRef> file = fileOf(site, change);
            FileDraft draft = drafts.computeIfAbsent(
                    file,
                    absent -> file.map(ref -> new FileDraft(
                                    ref,
                                    site.syntax(ref).orElse(null),
                                    site.store().read(ref),
                                    secretKeys))
                            .orElseGet(() -> new FileDraft(
                                    null,
                                    site.program().ownStore().orElseThrow().syntax(),
                                    "",
                                    secretKeys)));
            if (change.content() != null) {
                draft.replace(change.content());
            }
            change.set().forEach((key, value) -> draft.set(key, value, false));
            change.setFromSecret().forEach((key, field) -> draft.set(key, site.secret(field), true));
            change.unset().forEach(key -> draft.set(key, null, false));
        }
        List<Edit> edits = new ArrayList<>();
        List<FileVersion> files = new ArrayList<>();
        for (FileDraft draft : drafts.values()) {
            List<Edit> placed = site.program().examine(witness, draft.edits()).stream()
                    .filter(edit -> edit.file() != null || !draft.merelyDropped(edit))
                    .map(this::allowForMount)
                    .toList();
            edits.addAll(placed);
            draft.version(placed)
                    .filter(file -> file.changes() || placed.stream().anyMatch(edit -> edit.file() != null))
                    .map(file -> site.store()
                            .prepare(
                                    file,
                                    draft.edits().stream()
                                            .filter(Edit::changes)
                                            .map(Edit::key)
                                            .toList(),
                                    draft.parameters()))
                    .ifPresent(files::add);
        }
        edits.stream()
                .filter(edit -> edit.file() == null && edit.changes())
                .findFirst()
                .ifPresent(this::requireNoOwner);
        return new SavedSettings(files, edits, secretKeys);
    }

    /** An operator writes the database's own store from its resource, at a time of its choosing. */
    private void requireNoOwner(Edit edit) {
        Workload workload = site.site().state().workload();
        if (workload.owner() != null) {
            throw new Refusal(edit.key() + " is kept in "
                    + site.program().ownStore().map(OwnStore::name).orElse("the database")
                    + ", and " + workload.title() + " is owned by " + workload.owner()
                    + ", which would undo the change; make it there instead");
        }
    }

    /** Empty for the database's own store. */
    static Optional<FileRef> fileOf(SettingsSite site, FileChange change) {
        return FileChoice.of(located(site, change), site.component(), site.files(), site.program())
                .map(MountedFile::ref);
    }

    private static FileChange located(SettingsSite site, FileChange change) {
        return change.file() != null || change.configMap() != null
                ? change
                : site.store()
                        .fileFor(change.keys())
                        .map(ref -> change.in(ref.configMap(), ref.name()))
                        .orElse(change);
    }

    private Edit allowForMount(Edit edit) {
        FileRef file = edit.file();
        boolean stale = file != null
                && (!site.mounted(file).refreshed() || (!site.program().readsBack(edit) && !site.visible(file)));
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

    private SavedSettings restoration(String operation) {
        SavedSettings saved = earlier.stream()
                .filter(backup -> backup.operation().equals(operation))
                // A run that was reset saves again, perhaps after the change was already stored.
                .max(Comparator.comparing(backup -> backup.settings().changes()))
                .orElseThrow(() -> new Refusal(nothingSaved(operation)))
                .settings();
        List<FileVersion> files = new ArrayList<>();
        for (FileVersion file : saved.files()) {
            String text = site.store().read(file.ref());
            if (!file.isAfter(text)) {
                throw changedSince(file.toString(), operation);
            }
            files.add(new FileVersion(file.ref(), file.syntax(), file.before(), text, file.rendering()));
        }
        if (!saved.editsInOwnStore().isEmpty()) {
            OwnStore store = site.program().ownStore().orElseThrow(() -> changedSince("the engine", operation));
            Map<String, String> stored = store.read(
                    witness.orElseThrow(() -> new Refusal("no member runs, so " + store.name() + " cannot be read")));
            for (Edit edit : saved.editsInOwnStore()) {
                if (!Objects.equals(stored.get(edit.key()), edit.after())) {
                    throw changedSince(edit.key() + " in " + store.name(), operation);
                }
            }
        }
        return new SavedSettings(files, saved.edits(), saved.secretKeys()).reversed();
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
