package dev.dbops.engine.mysql;

import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.engine.mysql.Status.GroupMember;
import dev.dbops.engine.mysql.Status.State;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Members db-N with the UUIDs uN, of the group g. */
final class Examples {
    static final List<String> PODS = List.of("db-0", "db-1", "db-2");

    private Examples() {}

    static Grouped member(
            int ordinal,
            String version,
            String executed,
            String received,
            String view,
            List<GroupMember> groupMembers) {
        return new Grouped(
                "db-" + ordinal,
                new Status(
                        "u" + ordinal,
                        version,
                        3306,
                        0,
                        "g",
                        false,
                        false,
                        false,
                        executed,
                        received,
                        view,
                        groupMembers,
                        0,
                        0),
                List.of(),
                Map.of("version", version, "datadir", "/data/", "group_replication_group_name", "g"));
    }

    static Grouped offline(int ordinal, String executed, String received) {
        return member(ordinal, "9.6.0", executed, received, "", List.of());
    }

    /** The first of the ordinals, which leads them. */
    static Grouped primary(String executed, String view, int... ordinals) {
        return member(
                ordinals[0],
                "9.6.0",
                executed,
                "",
                view,
                IntStream.of(ordinals)
                        .mapToObj(i -> new GroupMember("u" + i, "db-" + i + ".db", State.ONLINE, i == ordinals[0]))
                        .toList());
    }

    /** The first leads. */
    static List<GroupMember> groupMembers(State... states) {
        return IntStream.range(0, states.length)
                .mapToObj(i -> new GroupMember("u" + i, "db-" + i + ".db", states[i], i == 0))
                .toList();
    }

    static Group group(Server... servers) {
        return new Group(List.of(servers), PODS, Set.of());
    }
}
