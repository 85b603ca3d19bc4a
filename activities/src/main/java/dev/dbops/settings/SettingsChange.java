package dev.dbops.settings;

import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.spi.SettingsStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change in full, as it is kept in an operation's Secret. Later releases must be able to read it.
 *
 * @param secretKeys every key that was ever set from a Secret, so that its value stays masked whatever it is called
 * @param baseline null until the change is saved, and in what 0.2.0 saved
 */
record SettingsChange(
        List<FileDiff> files,
        List<SettingDiff> edits,
        Set<String> secretKeys,
        @Nullable Baseline baseline) {
    /** Masking "on" or "yes" would garble a message and hide nothing. */
    private static final int SHORTEST_SECRET = 4;

    SettingsChange(List<FileDiff> files, List<SettingDiff> edits, Set<String> secretKeys) {
        this(files, edits, secretKeys, null);
    }

    SettingsChange from(Baseline found) {
        return new SettingsChange(files, edits, secretKeys, found);
    }

    Baseline before() {
        return baseline == null ? Baseline.HEALTHY : baseline;
    }

    SettingsChange reversed() {
        return new SettingsChange(
                files.stream().map(FileDiff::reversed).toList(),
                edits.stream().map(SettingDiff::reversed).toList(),
                secretKeys);
    }

    /** The way back, less the settings to which someone else has since given a value of their own. */
    SettingsChange restoredIn(SettingsStore store) {
        SettingsChange back = reversed();
        List<SettingDiff> standing = new ArrayList<>(back.editsInDatabaseStore());
        for (FileDiff file : back.files) {
            String text = store.read(file.ref());
            back.editsIn(file.ref()).stream()
                    .filter(edit -> file.has(text, edit))
                    .forEach(standing::add);
        }
        return new SettingsChange(back.files, standing, secretKeys);
    }

    /** The message without these settings' hidden values, or a secret of their files. It is a second net: a pod's words are never quoted freely. */
    String mask(String message) {
        Stream<String> edited = edits.stream().flatMap(SettingDiff::hiddenValues);
        return Stream.concat(edited, files.stream().flatMap(file -> file.secrets(secretKeys)))
                .filter(secret -> secret.length() >= SHORTEST_SECRET)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(
                        message,
                        (masked, secret) -> masked.replaceAll(
                                "(?<![\\w-])" + Pattern.quote(secret) + "(?![\\w-])", SettingDiff.HIDDEN));
    }

    boolean changes() {
        return files.stream().anyMatch(FileDiff::changes) || edits.stream().anyMatch(SettingDiff::changes);
    }

    List<FileRef> refs() {
        return files.stream().map(FileDiff::ref).toList();
    }

    List<SettingDiff> editsIn(FileRef file) {
        return edits.stream().filter(edit -> file.equals(edit.file())).toList();
    }

    List<SettingDiff> editsInDatabaseStore() {
        return edits.stream().filter(edit -> edit.file() == null).toList();
    }
}
