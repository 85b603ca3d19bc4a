package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Keeps trying to write to both clusters, by the route that is hardest to stop: straight to each pod, as the superuser, with the session
 * set to skip triggers and to ignore read-only defaults.
 */
record BothSides(Migrating pg) {
    static final String TABLE =
            "create table probe (id uuid primary key default gen_random_uuid(), at timestamptz default clock_timestamp())";

    /** Returns the clusters that took writes, in order. Fails unless {@code live} then has every write that either acknowledged. */
    List<String> during(Runnable work, Supplier<String> live) {
        for (String cluster : List.of("pg", "new")) {
            pg.lab.exec("client", """
                    cd /tmp; rm -f stop; : >%1$s.acks
                    (until [ -e stop ]; do
                      until [ -e stop ]; do echo "insert into probe default values returning at, '%1$s', id;"; sleep 0.08; done |
                        PGOPTIONS='-c session_replication_role=replica -c default_transaction_read_only=off' psql -XAtq -h %2$s -U postgres >>%1$s.acks
                      sleep 0.1
                    done; : >%1$s.ended) >/dev/null 2>&1 &
                    """.formatted(
                            cluster, pg.primary(cluster).getStatus().getPodIP()));
        }
        try {
            work.run();
        } finally {
            pg.lab.exec(
                    "client",
                    "cd /tmp; sleep 1; : >stop; until [ -e pg.ended ] && [ -e new.ended ]; do sleep 0.1; done; rm pg.ended new.ended");
        }
        List<String[]> acks = pg.lab
                .exec("client", "cat /tmp/pg.acks /tmp/new.acks")
                .lines()
                .sorted()
                .map(line -> line.split("\\|", -1))
                .toList();
        Set<String> stored = Set.copyOf(
                pg.sql(live.get(), "postgres", "select id from probe").lines().toList());
        assertThat(acks.stream().map(ack -> ack[2]).filter(id -> !stored.contains(id)))
                .as("acknowledged writes that are lost")
                .isEmpty();
        List<String> writers = new ArrayList<>();
        acks.stream()
                .map(ack -> ack[1])
                .filter(cluster ->
                        writers.isEmpty() || !writers.get(writers.size() - 1).equals(cluster))
                .forEachOrdered(writers::add);
        System.out.println(acks.size() + " direct writes were acknowledged, by " + writers);
        return writers;
    }
}
