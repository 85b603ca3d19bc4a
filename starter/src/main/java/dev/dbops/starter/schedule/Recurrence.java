package dev.dbops.starter.schedule;

import dev.dbops.failure.Refusal;
import dev.dbops.time.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A schedule's cron expression and time zone. Rejects the forms that Temporal reads differently from cron, such as six fields.
 * Temporal itself validates the value of each field.
 */
record Recurrence(String cron, String zone) {
    private static final Pattern CRON =
            Pattern.compile("[-\\w*,/?]+( [-\\w*,/?]+){4}|@(hourly|daily|weekly|monthly|yearly)|@every \\d{1,6}[smhd]");
    private static final int DAY = 2;
    private static final int WEEKDAY = 4;
    private static final Set<String> ANY = Set.of("*", "?", "*/1");

    Recurrence {
        cron = cron.strip().replaceAll("\\s+", " ");
        if (!CRON.matcher(cron).matches()) {
            throw notCron(cron, "it takes five fields");
        }
        requireClearDays(cron);
        zone = Times.zone(zone).getId();
    }

    /**
     * Returns the cron expressions to give Temporal, which fires when any of them matches. An expression with both a day of the
     * month and a weekday is split in two, because cron fires when either day matches, but Temporal would require both.
     */
    List<String> expressions() {
        List<String> fields = fields(cron);
        return hasBothDays(fields) ? List.of(with(fields, WEEKDAY, "*"), with(fields, DAY, "*")) : List.of(cron);
    }

    /** Refuses a day of the month plus a weekday if either has a star, even with a step. Vixie cron needs both to match, but a Kubernetes CronJob only one. */
    private static void requireClearDays(String cron) {
        List<String> fields = fields(cron);
        if (hasBothDays(fields) && (fields.get(DAY) + fields.get(WEEKDAY)).matches(".*[*?].*")) {
            throw new Refusal("'" + cron
                    + "' has a day of the month and a weekday, one of them a step such as */2, and cron implementations disagree on"
                    + " whether both must match; write '" + with(fields, WEEKDAY, "*") + "' or '"
                    + with(fields, DAY, "*")
                    + "', or, to run when either day matches, replace the star with a range, such as 1-31/2");
        }
    }

    private static boolean hasBothDays(List<String> fields) {
        return fields.size() > WEEKDAY && !ANY.contains(fields.get(DAY)) && !ANY.contains(fields.get(WEEKDAY));
    }

    private static List<String> fields(String cron) {
        return List.of(cron.split(" "));
    }

    private static String with(List<String> fields, int index, String value) {
        List<String> changed = new ArrayList<>(fields);
        changed.set(index, value);
        return String.join(" ", changed);
    }

    static Refusal notCron(String cron, String why) {
        return new Refusal("'" + cron + "' is not a valid cron expression (" + why
                + "); write minute, hour, day of month, month and weekday, like '0 20 * * 1-5'");
    }
}
