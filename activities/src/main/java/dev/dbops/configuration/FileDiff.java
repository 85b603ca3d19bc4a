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
 * A configuration file's text before and after a change. The text may hold secrets, so it is never stored in the workflow history.
 *
 * @param syntax null if the syntax is unknown, or the file does not parse
 * @param rendering null unless an operator generates the file
 */
public record FileDiff(
        FileRef ref,
        @Nullable Syntax syntax,
        String before,
        String after,
        @Nullable Rendering rendering) {

    /** Whether {@code text} is the new version of the file, either as dbops wrote it or as an operator reformatted it. */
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

    /** Whether the file content {@code text} has the edited setting's new value, regardless of any other changes. */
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

    /** Returns the values in the old and new file that may be credentials. If the syntax is unknown, returns whole lines instead. */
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
     * The extra data needed to change a configuration file that an operator generates from its custom resources.
     *
     * @param parameters the settings as the user gave them; empty if the change can only be given as a whole file
     * @param formerState what the {@code SettingsStore} needs to restore the operator's objects, in its own format
     * @param back whether this change is a rollback to {@code formerState}
     */
    public record Rendering(Map<String, String> parameters, String formerState, boolean back) {
        public Rendering reversed() {
            return new Rendering(parameters, formerState, !back);
        }

        /** Whether the file that the operator generated contains all the requested values, ignoring their quotes. */
        boolean shownIn(String text) {
            return !back
                    && !parameters.isEmpty()
                    && parameters.values().stream()
                            .allMatch(value -> text.contains(value.replaceAll("^['\"]|['\"]$", "")));
        }
    }
}
