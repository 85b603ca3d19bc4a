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
 * Whether a group still has the transactions that it had. While it has run without a break, its GTIDs show that. One that
 * was bootstrapped again numbers its transactions from wherever its founder stood, so the same GTIDs may be other transactions.
 */
final class GroupHistory {
    private static final String EXECUTED = "executed";
    private static final String BOOTSTRAP = "bootstrap";
    private static final String MEMBERS = "members";

    /** In this order, a transaction that has been counted is also in one of the sets. */
    static final String CERTIFIED = """
            USE performance_schema;
            SELECT CONCAT('certified\\t', COUNT_TRANSACTIONS_CHECKED - COUNT_CONFLICTS_DETECTED, '\\nlast\\t', LAST_CONFLICT_FREE_TRANSACTION)
              FROM replication_group_member_stats WHERE MEMBER_ID = @@server_uuid;
            SELECT 'owned', REPLACE(@@global.gtid_owned, '\\n', '');
            SELECT 'received', REPLACE(RECEIVED_TRANSACTION_SET, '\\n', '') FROM replication_connection_status WHERE CHANNEL_NAME = 'group_replication_applier';
            SELECT 'executed', REPLACE(@@global.gtid_executed, '\\n', '');
            """;

    /** More than can be certified and not yet committed, which is one for each session. */
    private static final long IN_FLIGHT = 100_000;

    private GroupHistory() {}

    static DataPosition position(Grouped primary) {
        Status status = primary.status();
        return new DataPosition(
                primary.pod(),
                status.group(),
                Map.of(
                        EXECUTED, status.executed().replace("\n", ""),
                        BOOTSTRAP, status.bootstrapId(),
                        MEMBERS, status.seats().stream().map(Status.Seat::uuid).collect(joining(","))));
    }

    static boolean isOfGroup(DataPosition position) {
        return position.values().containsKey(BOOTSTRAP);
    }

    /** @param countAtJoining at most how many transactions this member had when it last founded or joined a group */
    static Comparison compare(Group group, DataPosition recorded, ToLongFunction<Grouped> countAtJoining) {
        Optional<String> split = group.split();
        Grouped primary = group.primary().orElse(null);
        if (split.isPresent()) {
            return new Missing(split.get() + ", and one of them is not the database that was there before");
        } else if (primary == null) {
            return new Unknown(group.misfit().map(why -> "it " + why).orElse("no member is the primary of a group"));
        }
        Status now = primary.status();
        Transactions had = Transactions.of(recorded.values().getOrDefault(EXECUTED, ""));
        Transactions lacking = had.without(Transactions.of(now.executed()));
        if (!lacking.isEmpty()) {
            return now.backlog() > 0 || now.transactions().includes(had)
                    ? new Unknown(primary.pod() + " is still applying its backlog")
                    : new Missing(primary.pod() + ", the primary, "
                            + (now.group().equals(recorded.identity()) ? "" : "leads another group, and ") + "lacks "
                            + lacking.describe() + " that " + recorded.member() + " had");
        } else if (now.bootstrapId().equals(recorded.values().get(BOOTSTRAP))) {
            return new Intact();
        }
        List<String> members =
                List.of(recorded.values().getOrDefault(MEMBERS, "").split(",", -1));
        for (Grouped member : group.members()) {
            Transactions errant =
                    now.transactions().without(had).from(member.status().uuid());
            if (!errant.isEmpty() && !members.contains(member.status().uuid())) {
                return new Missing("the group was bootstrapped again with " + errant.describe() + " that "
                        + member.pod() + " made outside it, so what those changed or dropped is gone");
            }
        }
        long behind = had.count() - countAtJoining.applyAsLong(primary);
        return behind > 0
                ? new Missing("the group was bootstrapped again without at least " + behind
                        + " of the transactions that " + recorded.member() + " had, and " + primary.pod()
                        + " has given their GTIDs to new ones")
                : new Intact();
    }

    /** All that a member has, less what it has certified since it joined. From the rows of {@link #CERTIFIED}. */
    static long countAtJoining(Map<String, String> rows) {
        String certified = rows.get("certified");
        if (certified == null) {
            throw new IllegalStateException("the primary has just left its group");
        }
        String last = rows.getOrDefault("last", "");
        int colon = last.lastIndexOf(':');
        long number = colon < 0 ? 0 : Long.parseLong(last.substring(colon + 1));
        return Transactions.of(
                                rows.getOrDefault("executed", ""),
                                rows.getOrDefault("received", ""),
                                rows.getOrDefault("owned", "").replaceAll("#\\d+", ""),
                                colon < 0
                                        ? ""
                                        : last.substring(0, colon + 1) + Math.max(1, number - IN_FLIGHT) + "-" + number)
                        .count()
                - Long.parseLong(certified);
    }
}
