package dev.dbops.time;

import dev.dbops.failure.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats the times and time zones that users give in flags and annotations. */
public final class Times {
    private static final Pattern TIME = Pattern.compile("(?:(?<date>\\d{4}-\\d\\d-\\d\\d)[T ]?)?"
            + "(?<clock>\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)?"
            + "(?: ?(?<offset>Z|[+-]\\d\\d:?\\d\\d)| (?<zone>\\S+))?");

    private Times() {}

    /** Parses a time such as the value of --at. A time without a date means its next occurrence, and a date without a time means midnight. */
    public static Instant parse(String text, ZonedDateTime now) {
        Matcher parts = TIME.matcher(text.strip());
        if (!parts.matches() || (parts.group("date") == null && parts.group("clock") == null)) {
            throw notATime(text);
        }
        try {
            ZoneId named = parts.group("zone") == null ? now.getZone() : zone(parts.group("zone"));
            ZoneId zone = parts.group("offset") == null ? named : ZoneOffset.of(parts.group("offset"));
            LocalTime clock = parts.group("clock") == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group("clock"));
            if (parts.group("date") != null) {
                return reached(LocalDate.parse(parts.group("date")).atTime(clock), zone);
            }
            LocalDateTime today = now.withZoneSameInstant(zone).toLocalDate().atTime(clock);
            return reached(reached(today, zone).isAfter(now.toInstant()) ? today : today.plusDays(1), zone);
        } catch (DateTimeException impossible) {
            throw notATime(text);
        }
    }

    /** Parses an IANA time zone name such as Europe/Berlin. Abbreviations such as CST are refused, because they are ambiguous. */
    public static ZoneId zone(String name) {
        if (!ZoneId.getAvailableZoneIds().contains(name)) {
            throw new Refusal("'" + name + "' is not a time zone; write it like Europe/Berlin or UTC");
        }
        return ZoneId.of(name);
    }

    /** Converts a local time to an instant. If a daylight saving change skips that time, returns the instant of the change. */
    public static Instant reached(LocalDateTime time, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().getTransition(time);
        return change != null && change.isGap()
                ? change.getInstant()
                : time.atZone(zone).toInstant();
    }

    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static Refusal notATime(String text) {
        return new Refusal("'" + text
                + "' is not a time; write it like 2030-01-05T02:00:00Z, '2030-01-05 02:00 Europe/Berlin' or 22:30");
    }
}
