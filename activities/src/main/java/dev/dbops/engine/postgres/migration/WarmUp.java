package dev.dbops.engine.postgres.migration;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.engine.Scripts;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Gives the standby what replication does not: statistics, and the contents of its materialized views. */
record WarmUp(Pair pair, Duration limit) {
    private static final String VIEWS = Sql.file("materialized-views");

    String run(boolean analyze) {
        Server source = pair.live().primary();
        List<List<String>> views = source.sh(Sql.runInEach(pair.databases(), database -> VIEWS))
                .lines()
                .map(line -> List.of(source.parse(line, String[].class)))
                .toList();
        PodJob.stopAll(pair.standby().primary());
        StringBuilder script = new StringBuilder();
        for (String database : pair.databases()) {
            if (analyze) {
                script.append(command(database, "analyze", "analyzing " + database));
            }
            for (String view : views.get(pair.databases().indexOf(database))) {
                script.append(command(
                        database,
                        "refresh materialized view " + view + "; analyze " + view,
                        "refreshing " + view + " in " + database));
            }
        }
        Heartbeat.beat("analyzing and refreshing");
        PodJob.start(pair.standby().primary(), "warm-up-" + UUID.randomUUID(), script + ":")
                .await(() -> pair.readAgain().requireIntact());
        Side standby = Retries.upTo(limit, () -> {
            Side seen = pair.readAgain().requireIntact().standby();
            seen.components().stream()
                    .flatMap(each -> each.component().problem().stream())
                    .findFirst()
                    .ifPresent(problem -> {
                        throw new IllegalStateException(problem);
                    });
            return seen;
        });
        int replicas = standby.pods().size() - 1;
        return views.stream().mapToInt(List::size).sum() + " materialized views refreshed; "
                + (replicas == 0
                        ? "it has no replica"
                        : replicas == 1 ? "its replica follows" : "its " + replicas + " replicas follow");
    }

    /** The SQL runs as each object's owner, whose functions may rely on the usual search_path. */
    private static String command(String database, String sql, String purpose) {
        return Sql.run(database, "set search_path = \"$user\", public; " + sql).strip() + " || { printf 'dbops: %s\\n' "
                + Scripts.quote(purpose) + " >&2; exit 1; }\n";
    }
}
