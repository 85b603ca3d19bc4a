package dev.dbops.engine.postgres.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.HazardCode;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.migrate.Migration;
import dev.dbops.migrate.MigrationActivities;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** Compares the rows of the two sides while the clients go on writing, in two snapshots that hold exactly the same commits. */
record Verification(Pair pair, Migration migration, boolean keylessOnly) {
    private static final String CHECKSUMS = Sql.file("checksums");
    private static final String PUBLISHER = Sql.file("common-point-publisher");
    private static final String SUBSCRIBER = Sql.file("common-point-subscriber");
    private static final String PRINT =
            "select coalesce(jsonb_object_agg(name, checksum), '{}') from pg_temp.checksums(); rollback;";
    private static final String AWAIT_BARRIER = """
            do $$ begin
              while not exists (select from pg_locks where locktype = 'advisory' and classid = 1684172656 and objid = %d) loop
                perform pg_sleep(0.01);
              end loop;
            end $$;
            """;

    /** TRUNCATE empties a table even for an older snapshot, so a difference counts only if it is there every time. */
    private static final int ROUNDS = 3;

    MigrationActivities.Report run() {
        pair.sides().forEach(side -> PodJob.stopAll(side.primary()));
        Schema.Comparison schema = Schema.requireEqual(pair, migration);
        List<String> warnings = new ArrayList<>(schema.accepted().stream().toList());
        List<String> differing = new ArrayList<>();
        long tables = 0;
        long rows = 0;
        for (String database : pair.databases()) {
            Round round = compare(database);
            Set<String> unequal = round.unequal();
            for (int done = 1; done < ROUNDS && !unequal.isEmpty(); done++) {
                unequal.retainAll(compare(database).unequal());
            }
            unequal.forEach(table -> differing.add(table + " in " + database));
            tables += round.live().size();
            rows += round.live().values().stream()
                    .mapToLong(checksum -> Long.parseLong(checksum.replaceFirst(" .*", "")))
                    .sum();
        }
        if (differing.isEmpty()) {
            return new MigrationActivities.Report(
                    (warnings.isEmpty() ? schema.objects() + " objects, and " : "") + rows + " rows in " + tables
                            + " tables, are equal",
                    warnings);
        }
        String problem = pair.live().name() + " and " + pair.standby().name() + " have different rows in "
                + Findings.some(differing);
        if (!migration.accepts(HazardCode.DATA_LOSS)) {
            throw new PermanentFailure(problem + Failures.NEXT + "find what wrote to "
                    + pair.standby().name()
                    + ", give a primary key to any of these that has none, or go ahead with --accept data-loss");
        }
        warnings.add(problem + " (accepted)");
        return new MigrationActivities.Report(
                "the rows of " + differing.size() + " of " + tables + " tables differ", warnings);
    }

    /** Each side's count of rows and sum of hashes, by table. */
    private record Round(Map<String, String> live, Map<String, String> standby) {
        Set<String> unequal() {
            Set<String> tables = new TreeSet<>(Sets.union(live.keySet(), standby.keySet()));
            tables.removeIf(table -> Objects.equals(live.get(table), standby.get(table)));
            return tables;
        }
    }

    private Round compare(String database) {
        Heartbeat.beat("comparing " + database);
        int barrier = ThreadLocalRandom.current().nextInt(2, Integer.MAX_VALUE);
        String common = Sql.with("keyless_only", keylessOnly)
                + Sql.with("barrier", barrier)
                + Sql.with("limit", migration.memberTimeout().toSeconds() + "s")
                + CHECKSUMS;
        PodJob standby = PodJob.start(
                pair.standby().primary(), "verify-" + barrier, Sql.run(database, common + SUBSCRIBER + PRINT));
        standby.server().sql(database, AWAIT_BARRIER.formatted(barrier));
        PodJob live =
                PodJob.start(pair.live().primary(), "verify-" + barrier, Sql.run(database, common + PUBLISHER + PRINT));
        return new Round(checksums(live), checksums(standby));
    }

    private Map<String, String> checksums(PodJob job) {
        String output;
        try {
            output = job.await(() -> pair.readAgain().requireIntact());
        } catch (PermanentFailure failure) {
            Retries.upTo(migration.memberTimeout(), pair::readAgain).requireIntact();
            throw failure;
        }
        return job.server()
                .parse(output, ObjectNode.class)
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }
}
