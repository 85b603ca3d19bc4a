package dev.dbops.engine.mysql;

import java.util.List;
import java.util.Optional;

/** The MySQL settings that block writes. */
final class WriteBlock {
    /** The settings that Group Replication turns off by itself on the member that becomes primary. */
    static final List<String> LIFTED_BY_GROUP = List.of("read_only", "super_read_only");

    static final List<String> NAMES = List.of(
            "read_only",
            "super_read_only",
            "transaction_read_only",
            "offline_mode",
            "innodb_read_only",
            "innodb_force_recovery");

    private WriteBlock() {}

    /** Returns "NAME=VALUE" for use in a message if this value of the setting blocks writes, and otherwise empty. */
    static Optional<String> of(String name, String value) {
        if (name.equals("innodb_force_recovery")) {
            return Values.number(value).filter(level -> level.signum() > 0).map(level -> name + "=" + level);
        }
        return Optional.of(name + "=ON").filter(setting -> NAMES.contains(name) && Values.same(value, "ON"));
    }
}
