package dev.dbops.settings;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.spi.SettingsStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A settings change with its unmasked values, saved in a Kubernetes Secret for rollback and undo. Later releases must be able to read it.
 *
 * @param secretKeys every key that was ever set from a Secret, so that its value stays masked whatever its name
 * @param baseline the members' health before the change; null until the change is saved, and in changes that dbops 0.2.0 saved
 */
record SettingsChange(
        List<FileDiff> files,
        List<SettingDiff> edits,
        Set<String> secretKeys,
        @Nullable Baseline baseline) {
    /** Shorter values are not masked, because masking "on" or "yes" would garble a message and hide nothing. */
    private static final int SHORTEST_SECRET = 4;

    SettingsChange with(Baseline found) {
        return new SettingsChange(files, edits, secretKeys, found);
    }

    Baseline before() {
        return baseline == null ? Baseline.HEALTHY : baseline;
    }

    SettingsChange reversed() {
        List<FileDiff> back = files.stream().map(FileDiff::reversed).toList();
        return new SettingsChange(
                back, edits.stream().map(SettingDiff::reversed).toList(), secretKeys, null);
    }

    /** Returns the change that undoes this one, leaving out the settings that someone else has since set to another value. */
    SettingsChange restoredIn(SettingsStore store) {
        SettingsChange back = reversed();
        List<SettingDiff> remaining = new ArrayList<>(back.editsInDatabaseStore());
        for (FileDiff file : back.files) {
            String text = store.read(file.ref());
            back.editsIn(file.ref()).stream()
                    .filter(edit -> file.has(text, edit))
                    .forEach(remaining::add);
        }
        return new SettingsChange(back.files, remaining, secretKeys, null);
    }

    /** Returns the files' current text from their ConfigMaps or Secrets. Fails if someone has overwritten our new values. */
    Map<FileRef, String> requireStoredIn(SettingsStore store) {
        Map<FileRef, String> texts = new LinkedHashMap<>();
        for (FileDiff file : files) {
            String text = store.read(file.ref());
            if (!isIn(file, text)) {
                throw new PermanentFailure(store.lastWriter(file.ref()) + " changed the same settings in " + file
                        + " meanwhile; their edit was kept");
            }
            texts.put(file.ref(), text);
        }
        return texts;
    }

    boolean isIn(FileDiff file, String text) {
        return editsIn(file.ref()).stream().allMatch(edit -> file.has(text, edit));
    }

    /** Returns whether the file in the member's pod has the new value, or true if the file cannot be read there. */
    boolean inFileOf(PodExec member, SettingDiff edit) {
        return files.stream()
                .filter(file -> file.ref().equals(edit.file()))
                .allMatch(file -> member.file(file.ref()).stream().allMatch(text -> file.has(text, edit)));
    }

    List<FileRef> changedFiles() {
        return files.stream().filter(FileDiff::changes).map(FileDiff::ref).toList();
    }

    /** Masks this change's secret values in a message. A second line of defence: pod output is already redacted. */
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

    /**
     * The members' health before a settings change, so that existing problems are not blamed on the change.
     *
     * @param lockedOut the members on which a new client could not log in, or could not write
     * @param serving whether any member was replicating and accepted logins
     * @param suspect whether all members were down, probably because of their settings
     */
    record Baseline(Map<String, AccessFailure.Kind> lockedOut, List<String> down, boolean serving, boolean suspect) {
        static final Baseline HEALTHY = new Baseline(Map.of(), List.of(), true, false);

        static Baseline of(ComponentConfig config, Component seen, boolean restoring) {
            List<Member> members = seen.members();
            List<String> down = members.stream()
                    .filter(member -> member.health() == Health.DOWN)
                    .map(Member::name)
                    .toList();
            List<PodExec> up = config.running().stream()
                    .filter(member -> !down.contains(member.name()))
                    .toList();
            Map<String, AccessFailure.Kind> lockedOut =
                    new TreeMap<>(ComponentConfig.askEach(up, config.driver()::tryLoginIfReachable));
            boolean serving = members.stream()
                    .anyMatch(
                            member -> member.replicating() && lockedOut.get(member.name()) != AccessFailure.Kind.LOGIN);
            boolean suspect = down.size() == members.size()
                    && (restoring || members.stream().anyMatch(Member::cannotStart));
            return new Baseline(lockedOut, down, serving, suspect);
        }

        boolean alreadyFailed(String member, AccessFailure.Kind kind) {
            return lockedOut.get(member) == AccessFailure.Kind.LOGIN || lockedOut.get(member) == kind;
        }
    }
}
