package dev.dbops.settings;

import dev.dbops.spi.Edit;
import dev.dbops.spi.FileRef;
import dev.dbops.spi.FileVersion;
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
record SavedSettings(
        List<FileVersion> files,
        List<Edit> edits,
        Set<String> secretKeys,
        @Nullable Baseline baseline) {
    /** Masking "on" or "yes" would garble a message and hide nothing. */
    private static final int SHORTEST_SECRET = 4;

    SavedSettings(List<FileVersion> files, List<Edit> edits, Set<String> secretKeys) {
        this(files, edits, secretKeys, null);
    }

    SavedSettings from(Baseline found) {
        return new SavedSettings(files, edits, secretKeys, found);
    }

    Baseline before() {
        return baseline == null ? Baseline.HEALTHY : baseline;
    }

    SavedSettings reversed() {
        return new SavedSettings(
                files.stream().map(FileVersion::reversed).toList(),
                edits.stream().map(Edit::reversed).toList(),
                secretKeys);
    }

    /** The way back, less the settings to which someone else has since given a value of their own. */
    SavedSettings restoredIn(SettingsStore store) {
        SavedSettings back = reversed();
        List<Edit> standing = new ArrayList<>(back.editsInOwnStore());
        for (FileVersion file : back.files) {
            String text = store.read(file.ref());
            back.editsIn(file.ref()).stream()
                    .filter(edit -> file.has(text, edit))
                    .forEach(standing::add);
        }
        return new SavedSettings(back.files, standing, secretKeys);
    }

    /** The message without these settings' hidden values, or a secret of their files. It is a second net: a pod's words are never quoted freely. */
    String mask(String message) {
        Stream<String> edited = edits.stream().flatMap(Edit::hiddenValues);
        return Stream.concat(edited, files.stream().flatMap(file -> file.secrets(secretKeys)))
                .filter(secret -> secret.length() >= SHORTEST_SECRET)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(
                        message,
                        (masked, secret) ->
                                masked.replaceAll("(?<![\\w-])" + Pattern.quote(secret) + "(?![\\w-])", Edit.HIDDEN));
    }

    boolean changes() {
        return files.stream().anyMatch(FileVersion::changes) || edits.stream().anyMatch(Edit::changes);
    }

    List<FileRef> refs() {
        return files.stream().map(FileVersion::ref).toList();
    }

    List<Edit> editsIn(FileRef file) {
        return edits.stream().filter(edit -> file.equals(edit.file())).toList();
    }

    List<Edit> editsInOwnStore() {
        return edits.stream().filter(edit -> edit.file() == null).toList();
    }
}
