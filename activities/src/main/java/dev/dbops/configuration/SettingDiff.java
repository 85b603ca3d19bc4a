package dev.dbops.configuration;

import dev.dbops.failure.Refusal;
import dev.dbops.reconfigure.Effect;
import dev.dbops.reconfigure.Harmless;
import dev.dbops.reconfigure.Sensitive;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The change of one setting, with its real values. It stays in the worker and in the operation's Secret, and never
 * enters the history.
 *
 * @param file where the setting is stored; null if the database stores it itself
 * @param before null if it was not set; likewise {@code after}
 * @param builtIn the default that applies while it is not set, if known
 * @param secret whether to hide every value, even a number
 * @param choices the setting's known enum values, which are safe to show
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

    /** Shown in place of a value that is not known to be harmless. */
    public static final String HIDDEN = "***";

    private static final String WHOLE_FILE = "the file's content";
    private static final Pattern QUOTED = Pattern.compile("(?<!\\w)([\"'`])(.*?)\\1(?!\\w)", Pattern.DOTALL);
    private static final int SHORTEST_FRAGMENT = 8;

    /** A change that cannot be broken down into single settings. */
    public static SettingDiff ofWholeFile(FileRef file, boolean changed) {
        String before = changed ? "old" : "same";
        String after = changed ? "new" : "same";
        return new SettingDiff(file, WHOLE_FILE, before, after, null, false, Effect.UNKNOWN, List.of());
    }

    public boolean wholeFile() {
        return key.equals(WHOLE_FILE);
    }

    public boolean changes() {
        return !Objects.equals(before, after);
    }

    /** Refuses a change to a setting whose name matches one of the regexes, with the reason that the regex maps to. */
    public void requireMutable(String name, Map<String, String> immutable) {
        immutable.forEach((names, reason) -> {
            if (name.matches(names) && changes()) {
                throw new Refusal(name + " is immutable here: " + reason);
            }
        });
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

    /** Masks hidden values in a database's error message, even where it quotes only part of one, or escapes it. */
    public static String mask(String words, List<SettingDiff> edits) {
        List<String> hidden = edits.stream().flatMap(SettingDiff::hiddenValues).toList();
        if (hidden.isEmpty()) {
            return words;
        }
        String masked = QUOTED.matcher(without(words, hidden.stream())).replaceAll(quote -> {
            boolean safe = edits.stream().anyMatch(edit -> edit.names(quote.group(2)) || edit.shows(quote.group(2)));
            return Matcher.quoteReplacement(safe ? quote.group() : quote.group(1) + HIDDEN + quote.group(1));
        });
        Stream<String> fragments = hidden.stream()
                .flatMap(Pattern.compile("[\\s\"'=,;:@]+")::splitAsStream)
                .filter(part ->
                        part.length() >= SHORTEST_FRAGMENT && edits.stream().noneMatch(edit -> edit.names(part)));
        return without(masked, fragments);
    }

    private static String without(String text, Stream<String> values) {
        String rest = text;
        Comparator<String> byLength = Comparator.comparingInt(String::length);
        for (String value : values.sorted(byLength.reversed()).toList()) {
            String literal = Pattern.quote(value);
            rest = rest.replaceAll(
                    value.length() < SHORTEST_FRAGMENT ? "(?<!\\w)" + literal + "(?!\\w)" : literal, HIDDEN);
        }
        return rest;
    }

    /** The values that must not be shown. */
    public Stream<String> hiddenValues() {
        return Stream.of(before, after, builtIn).filter(value -> value != null && !value.isBlank() && !shows(value));
    }

    private boolean names(String text) {
        String name = text.replaceFirst("^--", "").replace('-', '_');
        return ("." + key.replace('-', '_')).toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT));
    }

    /** Whether a value of this setting is known to be harmless. */
    public boolean shows(String value) {
        return wholeFile() || (!secret && !Sensitive.mayBeSecret(key, value) && Harmless.value(value, choices));
    }

    /** The value if it is safe to show, and otherwise {@link #HIDDEN}. */
    public String show(String value) {
        return shows(value) || value.equals("not set") ? value : HIDDEN;
    }

    @Override
    public String toString() {
        return key;
    }
}
