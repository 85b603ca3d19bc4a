package dev.dbops.e2e.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Pgbench;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.e2e.conformance.MongoWitness;
import dev.dbops.e2e.conformance.MySqlWitness;
import dev.dbops.e2e.conformance.PlainSubjects;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/**
 * e2e/run bench. Prints a row for each figure: work, figure, dbops, peer, ratio of the medians. It asserts that the work was
 * done, never how fast. Whole commands are timed, against a warm worker.
 */
class Benchmark {
    private static final String ROLLOUT_RESTART =
            "kubectl -n $0 rollout restart sts/$1 && kubectl -n $0 rollout status sts/$1";

    private static LabWorker worker;
    private Lab lab;

    @BeforeAll
    static void startWorker() {
        worker = new LabWorker(Map.of("DBOPS_JAVA_OPTS", "-XX:MaxRAM=512m -XX:MaxRAMPercentage=50"));
    }

    @AfterAll
    static void stopWorker() {
        worker.close();
    }

    @BeforeEach
    void createNamespace(TestInfo test) {
        Assumptions.assumeTrue(Comparison.wanted(test.getDisplayName()));
        lab = new Lab(worker);
    }

    @AfterEach
    void deleteNamespace() {
        if (lab != null) {
            lab.close();
            Shell.run(
                    "kubectl",
                    "wait",
                    "--for=delete",
                    "namespace/" + lab.namespace,
                    "--timeout=5m"); // the next row needs a quiet machine
        }
    }

    @Test
    void patroniSwitchover() {
        lab.with("pg", Lab.manifest("patroni")).dbops("switchover", "pg").expect(0);
        String byHand = """
                kubectl -n $0 exec $1 -- patronictl -c /settings/patroni.yaml switchover --force --leader $1 --candidate $2
                until [ "$(kubectl -n $0 exec $2 -- psql -h /tmp -U postgres -qAtc \
                  "select count(*) from pg_stat_replication where state = 'streaming'")" = 2 ]; do sleep 0.1; done""";
        Comparison.run(
                "Patroni switchover",
                () -> ledger("pg", 1, lab.command("switchover", "pg", "--candidate", other("pg"))),
                () -> ledger("pg", 1, List.of("sh", "-ec", byHand, lab.namespace, lab.primary("pg"), other("pg"))));
    }

    /** Four switchovers to a run. */
    @Test
    void poolerSwitchover() {
        Pgbench clients = behindPoolers();
        Function<Runnable, Map<String, Double>> four = switchOver -> figures(clients.during(() -> {
            for (int i = 0; i < 4; i++) {
                switchOver.run();
                lab.awaitHealthy("pg");
            }
        }));
        Comparison.run(
                "Switchover behind PgBouncer",
                () -> four.apply(() -> lab.dbops("switchover", "pg", "--candidate", other("pg"))
                        .expect(0)),
                () -> four.apply(
                        () -> Shell.run("sh", "-ec", Runbook.SWITCH_OVER, lab.namespace, lab.primary("pg"), other("pg"))
                                .expect(0)));
    }

    @Test
    void poolerRestart() {
        Pgbench clients = behindPoolers();
        Function<List<String>, Map<String, Double>> restart = command -> figures(clients.during(() -> {
            Shell.run(Map.of("DBOPS_TASK_QUEUE", worker.taskQueue), "", command).expect(0);
            lab.awaitHealthy("pg");
        }));
        Comparison.run(
                "Rolling restart of pg behind PgBouncer",
                () -> restart.apply(lab.command("restart", "pg", "--component", "postgresql")),
                () -> restart.apply(List.of("sh", "-ec", ROLLOUT_RESTART, lab.namespace, "pg")));
    }

    /** The peer's PostgreSQL gets the official image's stop signal, and so shuts down as fast as it can without a checkpoint. */
    @Test
    void standaloneRestart() {
        lab.with(
                        "pg",
                        PlainSubjects.ONE_POSTGRES
                                .edit(
                                        "( +)readinessProbe",
                                        "$1lifecycle: {preStop: {exec: {command: [sh, -c, kill -INT 1]}}}\n$0")
                                .ready())
                .dbops("restart", "pg")
                .expect(0);
        lab.ledger.addFlags("--host", "pg-primary");
        Comparison.run(
                "Restart of a standalone PostgreSQL",
                () -> ledger("pg", 2, lab.command("restart", "pg")),
                () -> ledger("pg", 2, List.of("sh", "-ec", ROLLOUT_RESTART, lab.namespace, "pg")));
    }

    @Test
    void patroniRestart() {
        restart("pg", "patroni");
    }

    @Test
    void sentinelRestart() {
        restart("cache", "sentinel");
    }

    @Test
    void mongodbSwitchover() {
        switchover(
                "mongo",
                "mongodb",
                () -> MongoWitness.LAB.command("rs.stepDown()"),
                () -> lab.pods("mongo").stream()
                        .map(Pods::name)
                        .forEach(pod ->
                                lab.exec(pod, MongoWitness.LAB.command("if (db.hello().secondary) rs.freeze(0)"))));
    }

    @Test
    void mysqlSwitchover() {
        switchover(
                "mysql",
                "mysql",
                () -> MySqlWitness.command("SELECT group_replication_set_as_primary('"
                        + lab.exec(other("mysql"), MySqlWitness.command("SELECT @@server_uuid")) + "')"),
                () -> {});
    }

    @Test
    void mongodbRestart() {
        restart("mongo", "mongodb");
    }

    @Test
    void mysqlRestart() {
        restart("mysql", "mysql");
    }

    @Test
    void sentinelSwitchover() {
        lab.with("cache", Lab.manifest("sentinel")).dbops("switchover", "cache").expect(0);
        Comparison.run(
                "Sentinel switchover",
                () -> ledger("cache", 13, lab.command("switchover", "cache")),
                () -> ledger(
                        "cache",
                        13,
                        List.of(
                                "kubectl",
                                "-n",
                                lab.namespace,
                                "exec",
                                "cache-0",
                                "--",
                                "redis-cli",
                                "-p",
                                "26379",
                                "sentinel",
                                "failover",
                                "cache")));
    }

    @Test
    void dynamicSetting() {
        lab.with("pg", Lab.manifest("patroni"))
                .dbops("reconfigure", "pg", "--set", "work_mem=5MB")
                .expect(0);
        AtomicInteger megabytes = new AtomicInteger(5);
        String byHand = """
                kubectl -n $0 get configmap pg-settings -o json | sed "s/work_mem = [0-9]*MB/work_mem = $1/" | kubectl replace -f -
                for pod in pg-0 pg-1 pg-2; do
                  kubectl -n $0 exec $pod -- sh -c "until grep -q 'work_mem = $1' /settings/postgresql.conf; do sleep 0.2; done
                    psql -h /tmp -U postgres -qAtc 'select pg_reload_conf()'
                    until psql -h /tmp -U postgres -qAtc 'show work_mem' | grep -x $1; do sleep 0.1; done"
                done""";
        Comparison.run(
                "A dynamic setting on three members",
                () -> Comparison.timed(
                        () -> lab.dbops("reconfigure", "pg", "--set", "work_mem=" + megabytes.incrementAndGet() + "MB")
                                .expect(0)),
                () -> Comparison.timed(
                        () -> Shell.run("sh", "-ec", byHand, lab.namespace, megabytes.incrementAndGet() + "MB")
                                .expect(0)));
    }

    @Test
    void lastPodEvent() {
        lab.with("app", Lab.manifest("plain").replace("replicas: 3", "replicas: 1"))
                .dbops("restart", "app")
                .expect(0);
        AtomicReference<Instant> ready = new AtomicReference<>();
        ResourceEventHandler<Pod> handler = new ResourceEventHandler<>() {
            @Override
            public void onAdd(Pod pod) {}

            @Override
            public void onUpdate(Pod before, Pod after) {
                if (Pods.ready(after) && !Pods.ready(before)) {
                    ready.set(Instant.now());
                }
            }

            @Override
            public void onDelete(Pod pod, boolean unknown) {}
        };
        SharedIndexInformer<Pod> pods =
                Lab.API.pods().inNamespace(lab.namespace).inform(handler);
        try (pods;
                EmptyWork empty = new EmptyWork()) {
            Comparison.run(
                    "From the last pod event to Succeed",
                    () -> {
                        String id = lab.dbops("restart", "app", "--component", "store", "-o", "json")
                                .expect(0)
                                .json()
                                .path("id")
                                .asText();
                        return Map.of(
                                "seconds",
                                Duration.between(ready.get(), lab.status(id).finishedAt())
                                                .toMillis()
                                        / 1000.0);
                    },
                    () -> Map.of("seconds", empty.run(1, 20)));
        }
    }

    @Test
    void status() throws IOException {
        String id = lab.with("app", Lab.manifest("plain"))
                .dbops("stop", "app", "-o", "json")
                .expect(0)
                .json()
                .path("id")
                .asText();
        List<String> bare = BareClient.tuned(id);
        Comparison.run(
                "dbops status",
                () -> Comparison.timed(() -> lab.byId("status", id).expect(0)),
                () -> Comparison.timed(() -> Shell.run(Map.of(), "", bare).expect(0)));
    }

    @Test
    void fleetOf200() {
        stopFleet(20);
        try (EmptyWork empty = new EmptyWork()) {
            Comparison.run("Fleet stop of 200", () -> stopFleet(200), () -> Comparison.timed(() -> empty.run(200, 10)));
        }
    }

    @Test
    void fleetOf1000() throws IOException {
        stopFleet(20);
        Comparison.run("Fleet stop of 1,000, against 100", () -> stopFleet(1000), () -> stopFleet(100));
        Files.readAllLines(Path.of("/proc/" + worker.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> System.out.println("| The worker's peak resident memory | " + line + " |"));
    }

    /** Counts, so it needs no peer. The wait is the costliest kind: each look asks Patroni and tries an eviction. */
    @Test
    void tenMinuteWait() {
        lab.with("pg", Lab.manifest("patroni"));
        lab.kubectl("create", "pdb", "all", "--selector", "app.kubernetes.io/instance=pg", "--min-available", "3");
        String id = lab.detach("restart", "pg", "--member-timeout", "20m");
        lab.awaitStep(id, "restart");
        int requests = lab.audit.requests().size();
        Shell.pause(Duration.ofSeconds(20)); // the Event's activity ends meanwhile
        int history = lab.historyText(id).length();
        Shell.pause(Duration.ofSeconds(580));
        System.out.printf(
                "| A wait of ten minutes | %d API requests | %d characters of history added |%n",
                lab.audit.requests().size() - requests, lab.historyText(id).length() - history);
        lab.byId("cancel", id).expect(0);
        lab.byId("watch", id).expect(3);
        requests = lab.audit.requests().size();
        Shell.pause(Duration.ofSeconds(30));
        System.out.printf(
                "| Idle for 30 s afterwards | %d API requests |%n",
                lab.audit.requests().size() - requests);
    }

    private Pgbench behindPoolers() {
        Lab.needImage("trixie");
        lab.with("pg", Lab.manifest("patroni") + "---\n" + Lab.manifest("pgbouncer"))
                .dbops("switchover", "pg")
                .expect(0);
        return new Pgbench(lab, "pgbouncer");
    }

    private static Map<String, Double> figures(Pgbench.Result result) {
        return Map.of(
                "failed clients",
                (double) result.failed(),
                "lost",
                (double) result.lost(),
                "longest stall",
                result.longestStall());
    }

    /**
     * @param byHand what to run in the primary's pod
     * @param afterwards puts back what that leaves
     */
    private void switchover(String cluster, String manifest, Supplier<String> byHand, Runnable afterwards) {
        lab.with(cluster, Manifest.of(manifest).ready())
                .dbops("switchover", cluster)
                .expect(0);
        lab.ledger.addFlags("--gap", "0.03"); // the whole outage may be under a tenth of a second
        Comparison.run(
                "Switchover of " + cluster,
                () -> ledger(cluster, 2, lab.command("switchover", cluster, "--candidate", other(cluster))),
                () -> {
                    Map<String, Double> figures = ledger(
                            cluster,
                            2,
                            List.of(
                                    "kubectl",
                                    "-n",
                                    lab.namespace,
                                    "exec",
                                    lab.primary(cluster),
                                    "--",
                                    "sh",
                                    "-c",
                                    byHand.get()));
                    afterwards.run();
                    return figures;
                });
    }

    /** A rollout can leave a replica that never follows again, so it goes last and each round has a new deployment. */
    private void restart(String cluster, String manifest) {
        Runnable primaryToHighest = () ->
                lab.dbops("switchover", cluster, "--candidate", cluster + "-2").expect(0);
        Comparison.run(
                "Rolling restart of " + cluster,
                () -> {
                    deleteNamespace();
                    lab = new Lab(worker).with(cluster, Manifest.of(manifest).ready());
                    primaryToHighest.run();
                    return ledger(cluster, 3, lab.command("restart", cluster));
                },
                () -> {
                    primaryToHighest.run();
                    return figures(
                            lab.ledger.run(cluster, 3, List.of("sh", "-ec", ROLLOUT_RESTART, lab.namespace, cluster)));
                });
    }

    /** StatefulSets whose pods are never made: the stop is real, but no container has to end. */
    private Map<String, Double> stopFleet(int size) {
        String set = """
                {"apiVersion":"apps/v1","kind":"StatefulSet","metadata":{"name":"db-%1$d","labels":{"fleet":"yes"}},"spec":{"replicas":1,
                "selector":{"matchLabels":{"db":"%1$d"}},"template":{"metadata":{"labels":{"db":"%1$d"}},
                "spec":{"serviceAccountName":"absent","containers":[{"name":"db","image":"lab.local/busybox:1"}]}}}}
                """;
        Shell.run(
                        Map.of(),
                        IntStream.range(0, size).mapToObj(set::formatted).collect(joining()),
                        List.of("kubectl", "-n", lab.namespace, "create", "-f", "-"))
                .expect(0);
        Shell.eventually(() -> assertThat(lab.kubectl("get", "sts", "-o", "jsonpath={.items[*].metadata.name}")
                        .split(" ", -1))
                .hasSize(size));
        Shell.pause(Duration.ofMillis(3000 + 30L * size)); // the controller's first attempts at their pods
        Map<String, Double> took = Comparison.timed(
                () -> lab.dbops("fleet", "stop", "-l", "fleet=yes", "--canary", "0", "--parallel", "50")
                        .expect(0));
        assertThat(lab.kubectl("get", "sts", "-o", "jsonpath={.items[*].spec.replicas}")
                        .split(" ", -1))
                .hasSize(size)
                .containsOnly("0");
        Lab.API.apps().statefulSets().inNamespace(lab.namespace).delete();
        Shell.pause(Duration.ofMillis(2000 + 15L * size)); // the garbage collector
        return took;
    }

    private Map<String, Double> ledger(String cluster, int settleSeconds, List<String> command) {
        JsonNode result = lab.ledger.run(cluster, settleSeconds, command);
        lab.awaitHealthy(cluster);
        return figures(result);
    }

    private static Map<String, Double> figures(JsonNode result) {
        return Map.of(
                "seconds",
                result.path("command_s").asDouble(),
                "outage",
                result.path("outage_s").asDouble(),
                "longest outage",
                result.path("longest_outage_s").asDouble(),
                "reconnecting",
                result.path("reconnecting_s").asDouble(),
                "lost",
                result.path("lost").asDouble());
    }

    private String other(String cluster) {
        return cluster + (lab.primary(cluster).endsWith("-0") ? "-1" : "-0");
    }
}
