package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.DataPosition;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.spi.DataCheck.Comparison;
import dev.dbops.spi.DataCheck.Intact;
import dev.dbops.spi.DataCheck.Missing;
import dev.dbops.spi.DataCheck.Unknown;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Checks that a group still has its transactions. GTIDs prove that only while it has run without interruption. After a new
 * bootstrap, numbering continues from the bootstrapping member's position, so the same GTIDs may be different transactions.
 */
final class GroupHistory {
    private static final String EXECUTED = "executed";
    private static final String BOOTSTRAP = "bootstrap";
    private static final String MEMBERS = "members";

    /** The order matters: it ensures that every transaction in the count is also in one of the GTID sets. */
    static final String CERTIFIED = """
            USE performance_schema;
            SELECT CONCAT('certified\\t', COUNT_TRANSACTIONS_CHECKED - COUNT_CONFLICTS_DETECTED, '\\nlast\\t', LAST_CONFLICT_FREE_TRANSACTION)
              FROM replication_group_member_stats WHERE MEMBER_ID = @@server_uuid;
            SELECT 'owned', REPLACE(@@global.gtid_owned, '\\n', '');
            SELECT 'received', REPLACE(RECEIVED_TRANSACTION_SET, '\\n', '') FROM replication_connection_status WHERE CHANNEL_NAME = 'group_replication_applier';
            SELECT 'executed', REPLACE(@@global.gtid_executed, '\\n', '');
            """;

    /** An upper bound on transactions that are certified but not yet committed (one per session). */
    private static final long IN_FLIGHT = 100_000;

    private GroupHistory() {}

    static DataPosition position(Grouped primary) {
        Status status = primary.status();
        String members =
                status.groupMembers().stream().map(Status.GroupMember::uuid).collect(joining(","));
        Map<String, String> values = Map.of(
                EXECUTED, status.executed().replace("\n", ""), BOOTSTRAP, status.bootstrapId(), MEMBERS, members);
        return new DataPosition(primary.pod(), status.group(), values);
    }

    static boolean isOfGroup(DataPosition position) {
        return position.values().containsKey(BOOTSTRAP);
    }

    /** @param countAtJoining an upper bound on the transactions that a member had when it last bootstrapped or joined a group */
    static Comparison compare(Group group, DataPosition recorded, ToLongFunction<Grouped> countAtJoining) {
        Optional<String> split = group.split();
        Grouped primary = group.primary().orElse(null);
        if (split.isPresent()) {
            return new Missing(split.get() + ", and one of them is not the database that was there before");
        } else if (primary == null) {
            return new Unknown(
                    group.whyUnsupported().map(why -> "it " + why).orElse("no member is the primary of a group"));
        }
        Status now = primary.status();
        GtidSet had = GtidSet.of(recorded.values().getOrDefault(EXECUTED, ""));
        GtidSet lacking = had.without(GtidSet.of(now.executed()));
        if (!lacking.isEmpty()) {
            String other = now.group().equals(recorded.identity()) ? "" : "is in a different group, and ";
            return now.backlog() > 0 || now.transactions().includes(had)
                    ? new Unknown(primary.pod() + " is still applying its backlog")
                    : new Missing(primary.pod() + ", the primary, " + other + "lacks " + lacking.describe() + " that "
                            + recorded.member() + " had");
        } else if (now.bootstrapId().equals(recorded.values().get(BOOTSTRAP))) {
            return new Intact();
        }
        List<String> members =
                List.of(recorded.values().getOrDefault(MEMBERS, "").split(",", -1));
        for (Grouped member : group.members()) {
            GtidSet errant = now.transactions().without(had).from(member.uuid());
            if (!errant.isEmpty() && !members.contains(member.uuid())) {
                return new Missing(
                        "the group was bootstrapped again with " + errant.describe() + " that " + member.pod()
                                + " committed outside the group, so any data that they overwrote or dropped is lost");
            }
        }
        long behind = had.count() - countAtJoining.applyAsLong(primary);
        return behind > 0
                ? new Missing("the group was bootstrapped again without at least " + behind
                        + " of the transactions that " + recorded.member() + " had, and " + primary.pod()
                        + " has reused their GTIDs")
                : new Intact();
    }

    /** A member's transactions minus those that it has certified since it joined, from the rows of {@link #CERTIFIED}. */
    static long countAtJoining(Map<String, String> rows) {
        String certified = rows.get("certified");
        if (certified == null) {
            throw new IllegalStateException("the primary has just left its group");
        }
        String last = rows.getOrDefault("last", "");
        int colon = last.lastIndexOf(':');
        long number = colon < 0 ? 0 : Long.parseLong(last.substring(colon + 1));
        String inFlight =
                colon < 0 ? "" : last.substring(0, colon + 1) + Math.max(1, number - IN_FLIGHT) + "-" + number;
        String owned = rows.getOrDefault("owned", "").replaceAll("#\\d+", "");
        GtidSet all = GtidSet.of(rows.getOrDefault("executed", ""), rows.getOrDefault("received", ""), owned, inFlight);
        return all.count() - Long.parseLong(certified);
    }
}
