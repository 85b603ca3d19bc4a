package dev.dbops.spi;

import dev.dbops.reconfigure.Effect;
import dev.dbops.reconfigure.Sensitive;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One setting's change, with its real values: it stays in the worker and in the saved Secret, and never enters history.
 *
 * @param file where it is stored; null for the database's own store
 * @param before null where it was not set; likewise {@code after}
 * @param builtIn the value in force while it is not set, where that is known
 */
public record Edit(
        @Nullable FileRef file,
        String key,
        @Nullable String before,
        @Nullable String after,
        @Nullable String builtIn,
        boolean secret,
        Effect effect) {

    private static final String WHOLE_FILE = "the file's content";

    /** Stands for a change that cannot be told setting by setting. */
    public static Edit ofWholeFile(FileRef file, boolean changed) {
        return new Edit(
                file, WHOLE_FILE, changed ? "old" : "same", changed ? "new" : "same", null, false, Effect.UNKNOWN);
    }

    public boolean wholeFile() {
        return key.equals(WHOLE_FILE);
    }

    public boolean changes() {
        return !Objects.equals(before, after);
    }

    /** The value that members should report. */
    public Optional<String> wanted() {
        return Optional.ofNullable(after != null ? after : builtIn);
    }

    public Edit reversed() {
        return new Edit(file, key, after, before, builtIn, secret, effect.reversed());
    }

    public Edit with(Effect newEffect, @Nullable String newBuiltIn) {
        return new Edit(file, key, before, after, newBuiltIn, secret, newEffect);
    }

    public Edit inOwnStore(@Nullable String stored) {
        return new Edit(null, key, stored, after, builtIn, secret || Sensitive.mayBeSecret(key, stored), effect);
    }

    /** A database's complaint, without the secret values that it may quote. */
    public static String mask(String words, List<Edit> edits) {
        return edits.stream()
                .filter(Edit::secret)
                .flatMap(edit -> edit.wanted().stream())
                .filter(value -> !value.isEmpty())
                .reduce(words, (text, value) -> text.replace(value, "***"));
    }

    /** A value of this setting as it may be shown. */
    public String show(String value) {
        return secret || Sensitive.mayBeSecret(key, value) ? "***" : value;
    }

    @Override
    public String toString() {
        return key;
    }
}
