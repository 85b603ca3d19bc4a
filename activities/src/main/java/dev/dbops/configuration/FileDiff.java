package dev.dbops.configuration;

import dev.dbops.format.ConfigFile;
import dev.dbops.format.FormatException;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Sensitive;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file's text before and after a change. It may hold secrets, so it never enters the history.
 *
 * @param syntax null if the syntax is unknown, or the file does not parse
 * @param rendering null unless an operator renders the file
 */
public record FileDiff(
        FileRef ref,
        @Nullable Syntax syntax,
        String before,
        String after,
        @Nullable Rendering rendering) {

    /** Whether the text is the changed file, either as dbops wrote it or as an operator rendered it. */
    public boolean isAfter(String text) {
        return text.equals(after)
                || (rendering != null && changes() && !text.equals(before) && rendering.shownIn(text));
    }

    public boolean changes() {
        return !before.equals(after);
    }

    public FileDiff reversed() {
        return new FileDiff(ref, syntax, after, before, rendering == null ? null : rendering.reversed());
    }

    /** Whether this text of the file has the edit's new value, whatever else has changed in it. */
    public boolean has(String text, SettingDiff edit) {
        if (isAfter(text)) {
            return true;
        }
        try {
            return syntax != null
                    && !edit.wholeFile()
                    && ConfigFile.parse(syntax, text).get(edit.key()).equals(Optional.ofNullable(edit.after()));
        } catch (FormatException unreadable) {
            return false;
        }
    }

    /** The values in either text that may be credentials. If the syntax is unknown, any line that mentions one. */
    public Stream<String> secrets(Set<String> secretKeys) {
        return Stream.of(before, after)
                .flatMap(text -> syntax == null
                        ? text.lines().map(String::strip).filter(line -> Sensitive.mayBeSecret(line, line))
                        : ConfigFile.parse(syntax, text).settings().entrySet().stream()
                                .filter(entry -> secretKeys.contains(entry.getKey())
                                        || Sensitive.mayBeSecret(entry.getKey(), entry.getValue()))
                                .map(Map.Entry::getValue));
    }

    @Override
    public String toString() {
        return ref.toString();
    }

    /**
     * How to request this change from an operator that renders the file in its own layout.
     *
     * @param parameters the settings as the user gave them; empty if the change can only be given as a whole file
     * @param formerState what the {@code SettingsStore} needs to restore the operator's objects, in its own format
     * @param back whether this change restores that state
     */
    public record Rendering(Map<String, String> parameters, String formerState, boolean back) {
        public Rendering reversed() {
            return new Rendering(parameters, formerState, !back);
        }

        /** Whether the text contains all the values, however they are quoted. */
        boolean shownIn(String text) {
            return !back
                    && !parameters.isEmpty()
                    && parameters.values().stream()
                            .allMatch(value -> text.contains(value.replaceAll("^['\"]|['\"]$", "")));
        }
    }
}
