package dev.dbops.configuration;

import dev.dbops.reconfigure.Effect;
import dev.dbops.reconfigure.Harmless;
import dev.dbops.reconfigure.Sensitive;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One setting's change, with its real values: it stays in the worker and in the saved Secret, and never enters history.
 *
 * @param file where it is stored; null for the database's own store
 * @param before null where it was not set; likewise {@code after}
 * @param builtIn the value in force while it is not set, where that is known
 * @param secret whether not even a number may be shown
 * @param choices the words that the setting is known to take, which may be shown
 */
public record SettingDiff(
        @Nullable FileRef file,
        String key,
        @Nullable String before,
        @Nullable String after,
        @Nullable String builtIn,
        boolean secret,
        Effect effect,
        List<String> choices) {

    /** Stands for a value that is not known to be harmless. */
    public static final String HIDDEN = "***";

    private static final String WHOLE_FILE = "the file's content";
    private static final Pattern QUOTED = Pattern.compile("(?<!\\w)([\"'`])(.*?)\\1(?!\\w)", Pattern.DOTALL);
    private static final int SHORTEST_FRAGMENT = 8;

    /** One of a setting whose choices are not known. */
    public SettingDiff(
            @Nullable FileRef file,
            String key,
            @Nullable String before,
            @Nullable String after,
            @Nullable String builtIn,
            boolean secret,
            Effect effect) {
        this(file, key, before, after, builtIn, secret, effect, List.of());
    }

    /** Stands for a change that cannot be told setting by setting. */
    public static SettingDiff ofWholeFile(FileRef file, boolean changed) {
        return new SettingDiff(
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

    public SettingDiff reversed() {
        return new SettingDiff(file, key, after, before, builtIn, secret, effect.reversed(), choices);
    }

    public SettingDiff with(Effect newEffect, @Nullable String newBuiltIn) {
        return new SettingDiff(file, key, before, after, newBuiltIn, secret, newEffect, choices);
    }

    public SettingDiff withChoices(List<String> words) {
        return new SettingDiff(file, key, before, after, builtIn, secret, effect, words);
    }

    public SettingDiff inDatabaseStore(@Nullable String stored) {
        return new SettingDiff(
                null, key, stored, after, builtIn, secret || Sensitive.mayBeSecret(key, stored), effect, choices);
    }

    /** A database's complaint, without the values that may not be shown. It may quote a part of one, or escape it. */
    public static String mask(String words, List<SettingDiff> edits) {
        List<String> hidden = edits.stream().flatMap(SettingDiff::hiddenValues).toList();
        if (hidden.isEmpty()) {
            return words;
        }
        String masked = QUOTED.matcher(without(words, hidden.stream()))
                .replaceAll(quote -> Matcher.quoteReplacement(
                        edits.stream().anyMatch(edit -> edit.mayQuote(quote.group(2)))
                                ? quote.group()
                                : quote.group(1) + HIDDEN + quote.group(1)));
        return without(
                masked,
                hidden.stream()
                        .flatMap(Pattern.compile("[\\s\"'=,;:@]+")::splitAsStream)
                        .filter(part -> part.length() >= SHORTEST_FRAGMENT
                                && edits.stream().noneMatch(edit -> edit.names(part))));
    }

    private static String without(String text, Stream<String> values) {
        return values.sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(
                        text,
                        (rest, value) -> rest.replaceAll(
                                value.length() < SHORTEST_FRAGMENT
                                        ? "(?<!\\w)" + Pattern.quote(value) + "(?!\\w)"
                                        : Pattern.quote(value),
                                HIDDEN));
    }

    /** Those of its values that may not be shown. */
    public Stream<String> hiddenValues() {
        return Stream.of(before, after, builtIn).filter(value -> value != null && !value.isBlank() && !shows(value));
    }

    private boolean mayQuote(String text) {
        return names(text) || shows(text);
    }

    private boolean names(String text) {
        String name = text.replaceFirst("^--", "").replace('-', '_');
        return ("." + key.replace('-', '_')).toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT));
    }

    /** Whether a value of this setting is known to be harmless. */
    public boolean shows(String value) {
        return wholeFile() || (!secret && !Sensitive.mayBeSecret(key, value) && Harmless.value(value, choices));
    }

    /** A value of this setting as it may be shown. */
    public String show(String value) {
        return shows(value) || value.equals("not set") ? value : HIDDEN;
    }

    @Override
    public String toString() {
        return key;
    }
}
