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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        List<SettingDiff> contested = writeDatabaseStore(settings.editsInDatabaseStore());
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
        return writeDatabaseStore(settings.reversed().editsInDatabaseStore()).stream()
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
    private List<SettingDiff> writeDatabaseStore(List<SettingDiff> edits) {
        Optional<DatabaseStore> store = config.driver().databaseStore();
        if (store.isEmpty() || edits.stream().noneMatch(SettingDiff::changes)) {
            return List.of();
        }
        PodExec member = config.running().stream()
                .max(Comparator.comparing(each -> Pods.ready(each.pod())))
                .orElseThrow(() -> new IllegalStateException("no member is running"));
        Map<String, String> stored = store.get().read(member);
        List<SettingDiff> due = new ArrayList<>();
        List<SettingDiff> contested = new ArrayList<>();
        for (SettingDiff edit : edits) {
            String value = stored.get(edit.key());
            if (!Objects.equals(value, edit.after())) {
                (Objects.equals(value, edit.before()) ? due : contested).add(edit);
            }
        }
        if (!due.isEmpty()) {
            store.get().write(member, due);
        }
        return contested;
    }
}
