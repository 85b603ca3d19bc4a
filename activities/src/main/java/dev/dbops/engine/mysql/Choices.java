package dev.dbops.engine.mysql;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;

/** The words that MySQL's enumerated settings take, which are therefore no secrets. */
final class Choices {
    private static final Map<String, String> BY_NAME = Map.ofEntries(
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

    private Choices() {}

    static List<String> of(String name) {
        return BY_NAME.entrySet().stream()
                .filter(each -> name.matches(each.getKey()))
                .findFirst()
                .map(each -> List.of(each.getValue().split(" ", -1)))
                .orElse(List.of());
    }
}
