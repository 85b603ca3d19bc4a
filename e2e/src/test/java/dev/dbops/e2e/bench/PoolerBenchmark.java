package dev.dbops.e2e.bench;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Pgbench;
import dev.dbops.e2e.Shell;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How long clients wait behind PgBouncer. */
class PoolerBenchmark extends LabBenchmark {
    private Pgbench pgbench;

    @Test
    void poolerSwitchover() {
        switchovers("Switchover behind PgBouncer", 4);
    }

    @Test
    void poolerUnderLoad() {
        switchovers("Switchover behind PgBouncer at ten times the load", 40);
    }

    @Test
    void poolerRestart() {
        deploy(4);
        Comparison.run(
                "Rolling restart of pg behind PgBouncer",
                () -> during(1, lab.command("restart", "pg", "--component", "postgresql")),
                new Comparison.Peer("a script", () -> during(1, script("patroni", "restart"))),
                new Comparison.Peer("kubectl", () -> during(1, rolloutRestart("pg"))));
    }

    private void switchovers(String work, int clients) {
        deploy(clients);
        Comparison.run(
                work,
                () -> during(4, lab.command("switchover", "pg")),
                () -> during(4, script("patroni", "switchover")));
    }

    private void deploy(int clients) {
        String poolers = Lab.manifest("pgbouncer")
                .replace("[pgbouncer]", "[pgbouncer]\n    admin_users = postgres"); // for the script
        lab.with("pg", Lab.manifest("patroni") + "---\n" + poolers)
                .dbops("switchover", "pg")
                .expect(0);
        pgbench = new Pgbench(lab, "pgbouncer").withClients(clients);
    }

    private Map<String, Double> during(int times, List<String> command) {
        Pgbench.Result result = pgbench.during(() -> {
            for (int done = 0; done < times; done++) {
                Shell.run(Map.of("DBOPS_TASK_QUEUE", worker.taskQueue), "", command)
                        .expect(0);
                lab.awaitHealthy("pg");
            }
        });
        return Map.of(
                "failed clients",
                (double) result.failed(),
                "lost",
                (double) result.lost(),
                "longest stall",
                result.longestStall());
    }
}
