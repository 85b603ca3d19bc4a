package dev.dbops.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Pgbench;
import dev.dbops.e2e.migrate.Migrating;
import dev.dbops.operation.StepStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** The pause of a migration beside that of a Patroni switchover, and its copy beside pg_dump and pg_restore. Each side has two members. */
class MigrationBenchmark {
    private static final int MEGABYTES_PER_SCALE = 15;

    @Test
    void migrationOf100Megabytes() {
        migration(100);
    }

    @Test
    void migrationOf1000Megabytes() {
        migration(1000);
    }

    private static void migration(int megabytes) {
        Assumptions.assumeTrue(Comparison.wanted("migrationOf" + megabytes + "Megabytes"));
        try (Migrating pg = Migrating.patroni(new Lab(), 2)) {
            int scale = (int) Math.ceil((double) megabytes / MEGABYTES_PER_SCALE);
            pg.sh(
                            "pg",
                            "createdb big && pgbench -iq -I dtGvp -s " + scale
                                    + " big && psql big -c 'alter table pgbench_history replica identity full' -c checkpoint",
                            "")
                    .expect(0);
            System.out.println(
                    "| The database | " + pg.sql("pg", "big", "select pg_size_pretty(pg_database_size('big'))") + " |");
            Pgbench clients = new Pgbench(pg.lab, "pgbouncer");
            pg.sql("pg", "postgres", "alter table bench replica identity full");
            String selector = pg.lab.kubectl("get", "service", "pg-primary", "-o", "jsonpath={.spec.selector}");
            AtomicInteger round = new AtomicInteger();
            Comparison.run(
                    "Migration of " + megabytes + " MB",
                    () -> migrate(pg, clients, "new" + round.incrementAndGet()),
                    () -> byHand(pg, clients, "new" + round.get()));
            assertThat(pg.lab.kubectl("get", "service", "pg-primary", "-o", "jsonpath={.spec.selector}"))
                    .isEqualTo(selector);
        }
    }

    /** The copy runs from the start of the first step until the new cluster has caught up. */
    private static Map<String, Double> migrate(Migrating pg, Pgbench clients, String to) {
        pg.lab.with(to, Migrating.patroni(to, Migrating.NEW_IMAGE, 2)).awaitHealthy("pg");
        AtomicReference<JsonNode> moved = new AtomicReference<>();
        Pgbench.Result result = clients.during(() -> moved.set(pg.run(0, "migrate", "pg", "--to", to)))
                .flawless();
        List<StepStatus> steps = pg.lab.status(moved.get().path("id").asText()).steps();
        System.out.println("| Seconds of each step | "
                + steps.stream().map(step -> seconds(step, step)).toList() + " |");
        pg.undo(moved.get());
        pg.run(0, "migrate", "pg", "--finish");
        return Map.of(
                "longest transaction",
                result.longestStall(),
                "held",
                steps.get(6).stallSeconds(),
                "copy",
                seconds(steps.get(0), steps.get(3)));
    }

    /** Dumps into the cluster that the migration has just used, emptied again, and then switches the source over. */
    private static Map<String, Double> byHand(Migrating pg, Pgbench clients, String to) {
        pg.sql(to, "postgres", "drop role dbops_migrate_fence; drop database big; create database big; checkpoint;");
        pg.lab.awaitHealthy(to);
        String pipe =
                "PGPASSWORD=lab-only-password pg_dump -h pg-primary -Fc -Z0 big | pg_restore --exit-on-error -d big";
        AtomicReference<Double> copy = new AtomicReference<>();
        clients.during(() -> copy.set(
                        Comparison.timed(() -> pg.sh(to, pipe, "").expect(0)).get("seconds")))
                .flawless();
        pg.lab.kubectl("delete", "statefulset,pvc", "-l", "app.kubernetes.io/instance=" + to);
        AtomicReference<JsonNode> switched = new AtomicReference<>();
        Pgbench.Result result = clients.during(() -> switched.set(pg.run(0, "switchover", "pg")))
                .flawless();
        return Map.of(
                "longest transaction",
                result.longestStall(),
                "held",
                switched.get().at("/steps/0/stallSeconds").asDouble(),
                "copy",
                copy.get());
    }

    private static double seconds(StepStatus first, StepStatus last) {
        return Duration.between(first.startedAt(), last.finishedAt()).toMillis() / 1000.0;
    }
}
