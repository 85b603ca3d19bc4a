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
 * The change of one setting, with its unmasked values. These are never stored in Temporal's workflow history: they stay in the worker's
 * memory, and in a Kubernetes Secret in which dbops saves the old and new settings so that it can roll back.
 *
 * @param file where the setting is stored; null if the database stores it itself
 * @param before the old value, or null if it was not set; {@code after} is null if the change unsets it
 * @param builtIn the default that applies while the setting is not set, if known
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

    /** The placeholder that messages show instead of a setting value that might be a secret. */
    public static final String HIDDEN = "***";

    private static final String WHOLE_FILE = "the file's content";
    private static final Pattern QUOTED = Pattern.compile("(?<!\\w)([\"'`])(.*?)\\1(?!\\w)", Pattern.DOTALL);
    private static final int SHORTEST_FRAGMENT = 8;

    /** Returns a diff that stands for a whole file, for a change that cannot be broken down into single settings. */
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

    /** Throws a Refusal if this changes a setting whose name matches a key of {@code immutable}, a map from regex to reason. */
    public void requireMutable(String name, Map<String, String> immutable) {
        immutable.forEach((names, reason) -> {
            if (name.matches(names) && changes()) {
                throw new Refusal(name + " is immutable here: " + reason);
            }
        });
    }

    /** Returns the value that the database should report after the change: the new value, or the default if the setting is being unset. */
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

    /** Masks possibly secret setting values in a database's error message, even where the message escapes or truncates them. */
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

    /** Returns those of the setting's old, new and default values that might be secrets. */
    public Stream<String> hiddenValues() {
        return Stream.of(before, after, builtIn).filter(value -> value != null && !value.isBlank() && !shows(value));
    }

    private boolean names(String text) {
        String name = text.replaceFirst("^--", "").replace('-', '_');
        return ("." + key.replace('-', '_')).toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT));
    }

    /** Whether this value of the setting is known not to be a secret, so that messages may show it. */
    public boolean shows(String value) {
        return wholeFile() || (!secret && !Sensitive.mayBeSecret(key, value) && Harmless.value(value, choices));
    }

    /** Returns the value if it is safe to show, and "***" if it might be a secret. */
    public String show(String value) {
        return shows(value) || value.equals("not set") ? value : HIDDEN;
    }

    @Override
    public String toString() {
        return key;
    }
}
