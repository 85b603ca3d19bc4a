package dev.dbops.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.restore.Backups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A drill of a standalone PostgreSQL, beside a script that takes the same steps with the same Jobs. It asserts that the work was done, never how fast. */
class DrillBenchmark {
    /** Takes the namespace, and on stdin the scratch cluster's manifests. It polls ten times a second, and waits for pods instead of Jobs. */
    private static final String BY_HAND = """
            k="kubectl -n $0" name=pg-dump-$(date +%s)
            run() { until [ "$($k get pods -l job-name=$1 -o 'jsonpath={.items[0].status.containerStatuses[0].state.terminated.exitCode}' 2>/dev/null)" = 0 ]; do sleep 0.1; done; }
            sql() { on=$1; shift; $k exec deployment/$on -- psql -h /tmp -U postgres -v ON_ERROR_STOP=1 -XqAt "$@"; }
            listing="select relname, relkind from pg_class where relnamespace = 'public'::regnamespace order by 1"
            before=$(sql pg -c "$listing")
            $k create job $name --from=cronjob/pg-dump; run $name
            test "$(sql pg -c "$listing")" = "$before"
            $k create -f -
            until sql scratch -c 'alter system set max_logical_replication_workers = 0' 2>/dev/null; do sleep 0.1; done
            $k exec deployment/scratch -- sh -c 'kill -INT 1'
            until [ "$(sql scratch -c 'show max_logical_replication_workers' 2>/dev/null)" = 0 ]; do sleep 0.1; done
            $k create job load --from=cronjob/pg-restore --dry-run=client -o json | $k set env --local -f - -o json \\
              DBOPS_TARGET_HOST=scratch DBOPS_TARGET_PORT=5432 DBOPS_BACKUP=$name | $k create -f -; run load
            test "$(sql scratch -c "$listing")" = "$before"
            sql scratch -c 'select count(*) from pgbench_accounts' -c 'create extension amcheck' \\
              -c "select bt_index_check(oid, true) from pg_class where relkind = 'i' and relnamespace = 'public'::regnamespace"
            $k delete job/load deployment/scratch service/scratch pvc/scratch
            """;

    @ParameterizedTest(name = "Drill of {0}")
    @CsvSource({"100 MB, 7", "1 GB, 68"})
    void drill(String size, int scale) throws IOException {
        Assumptions.assumeTrue(Comparison.wanted("Drill of " + size));
        try (LabWorker worker = new LabWorker(Map.of("DBOPS_JAVA_OPTS", "-XX:MaxRAM=512m -XX:MaxRAMPercentage=50"));
                Lab lab = new Lab(worker).with("pg", Lab.manifest("postgres"))) {
            Backups.addPgDump(lab, "deployment/pg");
            lab.dbops("backup", "pg", "--verify").expect(0); // warms the worker
            lab.exec(
                    "deployment/pg",
                    "pgbench -h /tmp -U postgres -i -I dtGvp -s " + scale
                            + " postgres && psql -h /tmp -U postgres -c checkpoint");
            String scratch = Lab.manifest("postgres")
                    .replaceAll("\\bpg(-primary)?\\b", "scratch")
                    .replace("spec: {selector:", "spec: {clusterIP: None, publishNotReadyAddresses: true, selector:");
            AtomicReference<String> id = new AtomicReference<>();
            Comparison.run(
                    "Drill of " + size,
                    () -> Comparison.timed(() -> id.set(lab.dbops("backup", "pg", "--verify", "-o", "json")
                            .expect(0)
                            .json()
                            .path("id")
                            .asText())),
                    () -> Comparison.timed(
                            () -> Shell.run(Map.of(), scratch, List.of("sh", "-ec", BY_HAND, lab.namespace))
                                    .expect(0)));
            assertThat(lab.status(id.get()).restored().tables()).isEqualTo(4);
            String memory = Files.readAllLines(Path.of("/proc/" + worker.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .findFirst()
                    .orElseThrow();
            System.out.printf(
                    "| Drill of %s | %d characters of history | the worker's %s |%n",
                    size, lab.historyText(id.get()).length(), memory);
        }
    }
}
