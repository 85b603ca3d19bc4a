package dev.dbops.hold;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.dbops.failure.Refusal;
import dev.dbops.time.Times;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A weekly maintenance window in local time, such as "Sat 02:00-04:00 Europe/Berlin".
 *
 * @param days the days on which the window opens; it may close after midnight
 */
public record Window(String text, Set<DayOfWeek> days, LocalTime opens, LocalTime closes, ZoneId zone) {
    public static final String ANNOTATION = "dbops.dev/window";

    private static final String CLOCK = "(?:[01]?\\d|2[0-3]):[0-5]\\d";
    private static final Pattern TEXT = Pattern.compile("(?:(?<days>[A-Za-z][-A-Za-z, ]{0,99}) )?(?<opens>" + CLOCK
            + ")-(?<closes>" + CLOCK + "|24:00)(?: (?<zone>\\S+))?");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Window parse(String written) {
        String text = written.strip().replaceAll("\\s+", " ");
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw notAWindow(text, "");
        }
        LocalTime opens = clock(parts.group("opens"));
        LocalTime closes = clock(parts.group("closes"));
        if (opens.equals(closes) && !parts.group("closes").equals("24:00")) {
            throw notAWindow(text, ", as its start and end times are the same");
        }
        return new Window(
                text,
                days(requireNonNullElse(parts.group("days"), "Mon-Sun"), text),
                opens,
                closes,
                Times.zone(requireNonNullElse(parts.group("zone"), "UTC")));
    }

    /** Returns {@code from} if the maintenance window is open at that time, or else the time at which it next opens. */
    public Instant nextOpen(Instant from) {
        for (LocalDate day = from.atZone(zone).toLocalDate().minusDays(1); ; day = day.plusDays(1)) {
            Instant start = Times.reached(day.atTime(opens), zone);
            Instant end =
                    Times.reached(day.plusDays(closes.isAfter(opens) ? 0 : 1).atTime(closes), zone);
            if (days.contains(day.getDayOfWeek()) && end.isAfter(start) && end.isAfter(from)) {
                return start.isAfter(from) ? start : from;
            }
        }
    }

    @JsonValue
    @Override
    public String toString() {
        return text;
    }

    private static LocalTime clock(String text) {
        return text.equals("24:00") ? LocalTime.MIDNIGHT : LocalTime.parse(text.length() == 4 ? "0" + text : text);
    }

    private static Set<DayOfWeek> days(String list, String text) {
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        for (String range : list.split(",", -1)) {
            String[] ends = range.split("-", 2);
            DayOfWeek last = day(ends[ends.length - 1], text);
            for (DayOfWeek day = day(ends[0], text); day != last; day = day.plus(1)) {
                days.add(day);
            }
            days.add(last);
        }
        return days;
    }

    private static DayOfWeek day(String written, String text) {
        String name = written.strip().toUpperCase(Locale.ROOT);
        return Arrays.stream(DayOfWeek.values())
                .filter(day -> name.length() >= 3 && day.name().startsWith(name))
                .findFirst()
                .orElseThrow(() -> notAWindow(text, ", as '" + written.strip() + "' is not a day"));
    }

    private static Refusal notAWindow(String text, String why) {
        return new Refusal("'" + text + "' is not a maintenance window" + why
                + "; write it like 'Sat 02:00-04:00 Europe/Berlin' or 'Mon-Fri 22:00-01:00 UTC'");
    }
}
