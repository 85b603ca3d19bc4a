package dev.dbops.engine.mysql;

import static java.util.Map.entry;
import static java.util.stream.Collectors.toSet;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Converts and compares MySQL setting values, which option files and the running server format differently (1G and 1073741824). */
final class Values {
    private static final Pattern SIZE = Pattern.compile("(?i)(-?\\d+(?:\\.\\d+)?)([kmgtpe]?)");

    /** The valid values of MySQL's enumerated settings. They are not secrets, so messages may show them. */
    private static final Map<String, String> CHOICES = Map.ofEntries(
            entry("binlog_format", "ROW STATEMENT MIXED"),
            entry("binlog_row_(image|metadata)", "FULL MINIMAL NOBLOB"),
            entry("transaction_isolation", "READ-UNCOMMITTED READ-COMMITTED REPEATABLE-READ SERIALIZABLE"),
            entry(
                    "sql_mode",
                    "ALLOW_INVALID_DATES ANSI ANSI_QUOTES ERROR_FOR_DIVISION_BY_ZERO HIGH_NOT_PRECEDENCE IGNORE_SPACE"
                            + " NO_AUTO_VALUE_ON_ZERO NO_BACKSLASH_ESCAPES NO_DIR_IN_CREATE NO_ENGINE_SUBSTITUTION NO_UNSIGNED_SUBTRACTION"
                            + " NO_ZERO_DATE NO_ZERO_IN_DATE ONLY_FULL_GROUP_BY PAD_CHAR_TO_FULL_LENGTH PIPES_AS_CONCAT REAL_AS_FLOAT"
                            + " STRICT_ALL_TABLES STRICT_TRANS_TABLES TIME_TRUNCATE_FRACTIONAL TRADITIONAL"),
            entry("innodb_flush_method", "fsync O_DSYNC littlesync nosync O_DIRECT O_DIRECT_NO_FSYNC"),
            entry("log_output", "FILE TABLE NONE"),
            entry("(default_)?time_zone|log_timestamps", "SYSTEM UTC"),
            entry("character_set_server", "utf8mb4 utf8mb3 utf8 latin1 ascii binary"),
            entry(
                    "collation_server",
                    "utf8mb4_0900_ai_ci utf8mb4_0900_as_cs utf8mb4_0900_bin utf8mb4_bin utf8mb4_general_ci utf8mb4_unicode_ci"),
            entry("group_replication_consistency", "EVENTUAL BEFORE_ON_PRIMARY_FAILOVER BEFORE AFTER BEFORE_AND_AFTER"),
            entry("group_replication_exit_state_action", "ABORT_SERVER OFFLINE_MODE READ_ONLY"),
            entry("group_replication_flow_control_mode", "DISABLED QUOTA"));

    private Values() {}

    /** Converts an option file value to SQL for SET GLOBAL, which accepts no size suffix or quoted number. An empty value means ON. */
    static String expression(String value, String running) {
        Optional<BigDecimal> number = number(value);
        if (isSwitch(running) && switched(value).isPresent()) {
            return switched(value).get();
        }
        return number.isPresent() && number(running).isPresent() ? number.get().toPlainString() : Client.text(value);
    }

    static boolean same(String wanted, String running) {
        if (isSwitch(running)) {
            return switched(wanted).filter(running::equals).isPresent();
        }
        return number(wanted)
                .flatMap(left -> number(running).map(right -> left.compareTo(right) == 0))
                .orElseGet(() -> words(wanted).equals(words(running)));
    }

    static Optional<BigDecimal> number(String value) {
        Matcher size = SIZE.matcher(value.strip());
        if (!size.matches()) {
            return Optional.empty();
        }
        int power = size.group(2).isEmpty() ? 0 : "kmgtpe".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        return Optional.of(
                new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1024).pow(power)));
    }

    private static boolean isSwitch(String running) {
        return running.equals("ON") || running.equals("OFF");
    }

    private static Optional<String> switched(String value) {
        return value.matches("(?i)on|true|1|")
                ? Optional.of("ON")
                : Optional.of("OFF").filter(off -> value.matches("(?i)off|false|0"));
    }

    /** Normalises a value for comparison, because MySQL reorders lists and appends a slash to directories. */
    private static Set<String> words(String value) {
        return Stream.of(value.toLowerCase(Locale.ROOT).split(",", -1))
                .map(word -> word.strip().replaceAll("/$", ""))
                .collect(toSet());
    }

    static List<String> choices(String name) {
        return CHOICES.entrySet().stream()
                .filter(each -> name.matches(each.getKey()))
                .findFirst()
                .map(each -> List.of(each.getValue().split(" ", -1)))
                .orElse(List.of());
    }
}
