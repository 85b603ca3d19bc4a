package dev.dbops.settings;

import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.format.ConfigFile;
import dev.dbops.format.FormatException;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a settings change to its ConfigMaps, Secrets or database, or reverts it. Never overwrites someone else's edit. */
record SettingsWriter(ComponentConfig config, SettingsChange settings) {

    void write() {
        List<FileDiff> due = new ArrayList<>();
        for (FileDiff file : settings.files()) {
            String text = config.store().read(file.ref());
            if (file.changes() && text.equals(file.before())) {
                due.add(file);
            } else if (!settings.isIn(file, text)) {
                throw new PermanentFailure(
                        "someone else changed " + file + " meanwhile, and their edit was kept; try again");
            }
        }
        store(due);
        List<SettingDiff> contested = writeDatabaseStore(settings.editsInDatabaseStore(), false);
        if (!contested.isEmpty()) {
            throw new PermanentFailure(
                    "someone else changed " + contested + " meanwhile, and their edit was kept; try again");
        }
    }

    /** Restores the files byte for byte. If someone has edited a file since, reverts only our own values in it. */
    List<String> restoreFiles() {
        List<String> warnings = new ArrayList<>();
        List<FileDiff> due = new ArrayList<>();
        for (FileDiff file : settings.files()) {
            String text = config.store().read(file.ref());
            String restored = file.isAfter(text) ? file.before() : withoutOurEdits(file, text);
            if (!restored.equals(file.before())) {
                warnings.add("someone else edited " + file
                        + " meanwhile; their edit was kept, so the file is not byte for byte as it was");
            }
            // If an operator generates this file, send it the rollback even if the file is unchanged, since its custom
            // resource still has the new values.
            if (file.rendering() != null && file.changes() && restored.equals(file.before())) {
                var back = file.rendering().reversed();
                due.add(new FileDiff(file.ref(), file.syntax(), text, restored, back));
            } else if (!restored.equals(text)) {
                due.add(new FileDiff(file.ref(), file.syntax(), text, restored, null));
            }
        }
        store(due);
        return warnings;
    }

    private void store(List<FileDiff> due) {
        if (!due.isEmpty()) {
            config.store().write(due);
        }
        config.store().giveBack(settings.refs());
    }

    List<String> restoreDatabaseStore() {
        return writeDatabaseStore(settings.reversed().editsInDatabaseStore(), true).stream()
                .map(edit -> "someone else changed " + edit.key() + " meanwhile; their value was kept")
                .toList();
    }

    private String withoutOurEdits(FileDiff file, String text) {
        Syntax syntax = file.syntax();
        if (syntax == null || text.equals(file.before())) {
            return text;
        }
        try {
            ConfigFile current = ConfigFile.parse(syntax, text);
            for (SettingDiff edit : settings.editsIn(file.ref())) {
                if (edit.changes() && current.get(edit.key()).equals(Optional.ofNullable(edit.after()))) {
                    current = edit.before() == null
                            ? current.without(edit.key())
                            : current.with(edit.key(), edit.before());
                }
            }
            return current.text();
        } catch (FormatException unreadable) {
            return text;
        }
    }

    /** Writes the settings that the database stores itself (as in Patroni's DCS). Returns those skipped because someone else has changed them. */
    private List<SettingDiff> writeDatabaseStore(List<SettingDiff> edits, boolean restoring) {
        DatabaseStore store = config.driver().databaseStore().orElse(null);
        if (store == null || edits.isEmpty()) {
            return List.of();
        }
        Map<PodExec, Map<String, String>> stored = new LinkedHashMap<>();
        if (store.onEachMember().isPresent()) {
            config.state()
                    .pods()
                    .forEach(pod -> readMember(store, pod, restoring)
                            .ifPresent(values -> stored.put(config.exec(Pods.name(pod)), values)));
        } else if (edits.stream().anyMatch(SettingDiff::changes)) {
            PodExec member = config.running().stream()
                    .max(Comparator.comparing(each -> Pods.ready(each.pod())))
                    .orElseThrow(() -> new IllegalStateException("no member is running"));
            stored.put(member, store.read(member));
        }
        List<SettingDiff> contested = edits.stream()
                .filter(edit -> !stored.isEmpty()
                        && stored.values().stream()
                                .map(values -> values.get(edit.key()))
                                .noneMatch(
                                        value -> store.holds(value, edit.before()) || store.holds(value, edit.after())))
                .toList();
        stored.forEach((member, values) -> {
            List<SettingDiff> due = edits.stream()
                    .filter(edit -> !contested.contains(edit) && !store.holds(values.get(edit.key()), edit.after()))
                    .toList();
            if (!due.isEmpty()) {
                store.write(member, due);
            }
        });
        return contested;
    }

    /** Reads one member's own store. In a rollback, a member that cannot be asked has its file restored instead, and the result is empty. */
    private Optional<Map<String, String>> readMember(DatabaseStore store, Pod pod, boolean restoring) {
        try {
            return Optional.of(store.read(config.exec(Pods.name(pod))));
        } catch (IllegalStateException unanswered) {
            if (!restoring || Pods.terminating(pod)) {
                throw unanswered;
            }
            store.onEachMember()
                    .orElseThrow()
                    .restore(config.state(), pod, config.database().getName())
                    .ifPresent(pending -> {
                        throw new IllegalStateException(pending.reason());
                    });
            return Optional.empty();
        }
    }
}
