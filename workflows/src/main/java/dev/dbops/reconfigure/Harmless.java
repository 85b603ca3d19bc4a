package dev.dbops.reconfigure;

import java.util.Collection;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Recognises the values of settings that are safe to show and to store. Any other text may hold a credential. */
public final class Harmless {
    private static final String NUMBER =
            "[+-]?(\\d{1,20}(\\.\\d{1,20})?|\\.\\d{1,20})(e[+-]?\\d{1,3})? ?([kmgtp]i?b?|b|[nu]s|ms|s|min|h|d|%)?";
    private static final Pattern NUMBERS = Pattern.compile("(?i)" + NUMBER + "([ ,\\n]" + NUMBER + "){0,7}");
    private static final Pattern BOOLEAN = Pattern.compile("(?i)on|off|yes|no|true|false|");

    /** Matches setting values that many programs share, such as log levels. */
    private static final Pattern COMMON = Pattern.compile(
            "(?i)trace|debug[1-5]?|verbose|info|notice|warn(ing)?|error|critical|fatal|panic|none|all|always|never|auto|enabled|disabled");

    private Harmless() {}

    /** Returns whether the value is empty, a boolean, a common word such as a log level, or a few numbers with units. */
    public static boolean value(String value) {
        return BOOLEAN.matcher(value).matches()
                || COMMON.matcher(value).matches()
                || NUMBERS.matcher(value).matches();
    }

    /** Returns whether the value is safe to show, also allowing a list of words from {@code choices}, the setting's known enum values. */
    public static boolean value(String value, Collection<String> choices) {
        Predicate<String> known = word -> value(word) || choices.stream().anyMatch(word::equalsIgnoreCase);
        return known.test(value)
                || Pattern.compile("[\\s,]+").splitAsStream(value).allMatch(known);
    }
}
