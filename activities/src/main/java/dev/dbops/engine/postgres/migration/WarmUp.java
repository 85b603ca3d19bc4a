package dev.dbops.engine.postgres.migration;

import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Heartbeat;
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
        // Both commands run as each object's owner, whose functions may rely on the usual search_path.
        String script = Sql.runInEach(
                pair.databases(),
                database -> "set search_path = \"$user\", public;" + (analyze ? "analyze;" : "")
                        + views.get(pair.databases().indexOf(database)).stream()
                                .map(view -> "refresh materialized view " + view + "; analyze " + view + ";\n")
                                .collect(joining()));
        Heartbeat.beat("analyzing and refreshing");
        PodJob.start(pair.standby().primary(), "warm-up-" + UUID.randomUUID(), script)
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
}
