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

/** Stores saved settings and takes them back. It looks before each write, and never overwrites another's edit. */
record SettingsWriter(ComponentConfig config, SettingsChange settings) {

    void write() {
        List<FileDiff> due = new ArrayList<>();
        for (FileDiff file : settings.files()) {
            String text = config.store().read(file.ref());
            if (file.changes() && text.equals(file.before())) {
                due.add(file);
            } else if (!settings.editsIn(file.ref()).stream().allMatch(edit -> file.has(text, edit))) {
                throw new PermanentFailure(
                        "someone else changed " + file + " meanwhile, and their edit stands; try again");
            }
        }
        store(due);
        List<SettingDiff> contested = writeDatabaseStore(settings.editsInDatabaseStore());
        if (!contested.isEmpty()) {
            throw new PermanentFailure(
                    "someone else changed " + contested + " meanwhile, and their edit stands; try again");
        }
    }

    /** Restores the files byte for byte. From one that someone has edited since, it takes out only our own values. */
    List<String> restoreFiles() {
        List<String> warnings = new ArrayList<>();
        List<FileDiff> due = new ArrayList<>();
        for (FileDiff file : settings.files()) {
            String text = config.store().read(file.ref());
            String restored = file.isAfter(text) ? file.before() : withoutOurEdits(file, text);
            if (!restored.equals(file.before())) {
                warnings.add("someone else edited " + file
                        + " meanwhile; their edit stands, so the file is not byte for byte as it was");
            }
            if (file.rendering() != null && file.changes() && restored.equals(file.before())) {
                // Also where the text never changed: the operator has still been asked for it.
                due.add(new FileDiff(
                        file.ref(),
                        file.syntax(),
                        text,
                        restored,
                        file.rendering().reversed()));
            } else if (!restored.equals(text)) {
                due.add(new FileDiff(file.ref(), file.syntax(), text, restored));
            }
        }
        store(due);
        return warnings;
    }

    private void store(List<FileDiff> due) {
        if (!due.isEmpty()) {
            config.store().write(due);
        }
        config.store().giveBack(settings.files().stream().map(FileDiff::ref).toList());
    }

    List<String> restoreDatabaseStore() {
        return writeDatabaseStore(settings.editsInDatabaseStore().stream()
                        .map(SettingDiff::reversed)
                        .toList())
                .stream()
                .map(edit -> "someone else changed " + edit.key() + " meanwhile; their value stands")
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

    /** Returns the edits that it left alone, because a third value is stored. */
    private List<SettingDiff> writeDatabaseStore(List<SettingDiff> edits) {
        Optional<DatabaseStore> store = config.driver().databaseStore();
        if (store.isEmpty() || edits.stream().noneMatch(SettingDiff::changes)) {
            return List.of();
        }
        PodExec through = config.running().stream()
                .max(Comparator.comparing(member -> Pods.ready(member.pod())))
                .orElseThrow(() -> new IllegalStateException("no member runs"));
        Map<String, String> stored = store.get().read(through);
        List<SettingDiff> open = edits.stream()
                .filter(edit -> !Objects.equals(stored.get(edit.key()), edit.after()))
                .toList();
        List<SettingDiff> due = open.stream()
                .filter(edit -> Objects.equals(stored.get(edit.key()), edit.before()))
                .toList();
        if (!due.isEmpty()) {
            store.get().write(through, due);
        }
        return open.stream().filter(edit -> !due.contains(edit)).toList();
    }
}
