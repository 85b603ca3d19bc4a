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
 * A file's text before and after a change.
 *
 * @param syntax null where it is not known, or the file does not keep to it
 * @param rendering null unless an operator renders the file
 */
public record FileDiff(
        FileRef ref,
        @Nullable Syntax syntax,
        String before,
        String after,
        @Nullable Rendering rendering) {
    public FileDiff(FileRef ref, @Nullable Syntax syntax, String before, String after) {
        this(ref, syntax, before, after, null);
    }

    /** Whether this is the changed file, as we wrote it or as an operator made it of our parameters. */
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

    /** Whether this text of the file has the edit, whatever else has changed in it. */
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

    /** The values in either text that are credentials, or may be. In a file of no known syntax, any line about one. */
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
     * How to ask an operator for a version of a file that it renders, and lays out in its own way.
     *
     * @param parameters the settings as the user gave them; empty where only the whole text can say the change
     * @param formerState what the store needs to put the operator's own objects back, in a form of its choice
     * @param back whether this version is the way back to that state
     */
    public record Rendering(Map<String, String> parameters, String formerState, boolean back) {
        public Rendering reversed() {
            return new Rendering(parameters, formerState, !back);
        }

        /** Whether the text has all the values, however they are quoted and wherever they stand. */
        boolean shownIn(String text) {
            return !back
                    && !parameters.isEmpty()
                    && parameters.values().stream()
                            .allMatch(value -> text.contains(value.replaceAll("^['\"]|['\"]$", "")));
        }
    }
}
