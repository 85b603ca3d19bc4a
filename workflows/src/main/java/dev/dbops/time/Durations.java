package dev.dbops.time;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses and formats durations such as 90s, 1h30m and 2d. */
public final class Durations {
    private static final Pattern TEXT =
            Pattern.compile("(?:(\\d{1,5})d)?(?:(\\d{1,6})h)?(?:(\\d{1,7})m)?(?:(\\d{1,9})s)?");
    private static final List<Long> SECONDS = List.of(86_400L, 3_600L, 60L, 1L);
    private static final Duration LONGEST = Duration.ofDays(30);

    private Durations() {}

    public static void requireSpan(String what, @Nullable Duration span) {
        if (span != null && (span.compareTo(Duration.ofSeconds(1)) < 0 || span.compareTo(LONGEST) > 0)) {
            throw new Refusal(what + " must be between 1s and 30d");
        }
    }

    public static Duration parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            throw new Refusal("'" + text + "' is not a duration; write it like 90s, 10m or 1h30m");
        }
        return Duration.ofSeconds(IntStream.range(0, SECONDS.size())
                .mapToLong(unit -> Long.parseLong(requireNonNullElse(parts.group(unit + 1), "0")) * SECONDS.get(unit))
                .sum());
    }

    /** Formats a duration like 1h30m, rounded to whole seconds. */
    public static String format(Duration duration) {
        StringBuilder text = new StringBuilder();
        long left = duration.plusMillis(500).toSeconds();
        for (int unit = 0; unit < SECONDS.size(); unit++) {
            if (left >= SECONDS.get(unit)) {
                text.append(left / SECONDS.get(unit)).append("dhms".charAt(unit));
                left %= SECONDS.get(unit);
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    public static Duration shorter(Duration left, Duration right) {
        return left.compareTo(right) <= 0 ? left : right;
    }

    public static Duration longer(Duration left, Duration right) {
        return left.compareTo(right) >= 0 ? left : right;
    }
}
