package dev.dbops.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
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
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Single operations on each database, and the command line. */
class Benchmark extends LabBenchmark {

    @Test
    void patroniSwitchover() {
        lab.with("pg", Lab.manifest("patroni")).dbops("switchover", "pg").expect(0);
        Comparison.run(
                "Patroni switchover",
                () -> ledger("pg", 1, lab.command("switchover", "pg", "--candidate", other("pg"))),
                () -> ledger("pg", 1, script("patroni", "switchover")));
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
                                .yaml())
                .dbops("restart", "pg")
                .expect(0);
        lab.ledger.addFlags("--host", "pg-primary");
        Comparison.run(
                "Restart of a standalone PostgreSQL",
                () -> ledger("pg", 2, lab.command("restart", "pg")),
                () -> ledger("pg", 2, rolloutRestart("pg")));
    }

    @Test
    void patroniRestart() {
        restart("pg", "patroni", () -> script("patroni", "restart"));
    }

    @Test
    void sentinelRestart() {
        String stepDown = """
                primary() { redis-cli -p 26379 sentinel get-master-addr-by-name cache; }
                # Until Sentinel has seen a restarted replica, it would promote it at its old address, and give up.
                for replica in cache-0 cache-1; do
                  until id=$(redis-cli -h $replica.cache-members info server | grep -oP '^run_id:\\K\\w+') &&
                    redis-cli -p 26379 sentinel replicas cache | grep -q "$id"; do sleep 0.1; done
                done
                old=$(primary)
                redis-cli client pause 10000 write
                offset() { redis-cli -h $1.cache-members info replication | grep -oP '^master_repl_offset:\\K\\d+'; }
                for replica in cache-0 cache-1; do
                  until [ "$(offset $replica)" = "$(offset cache-2)" ]; do sleep 0.01; done
                done
                until [ "$(redis-cli -p 26379 sentinel failover cache)" = OK ]; do sleep 0.1; done
                while [ "$(primary)" = "$old" ]; do sleep 0.05; done
                redis-cli replicaof $(primary)
                redis-cli client kill type normal
                redis-cli client unpause""";
        restart(
                "cache",
                "sentinel",
                () -> script(
                        "restart", "cache", "redis-cli info replication | grep -q master_link_status:up", stepDown));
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
        switchover("mysql", "mysql", () -> makePrimary(other("mysql")), () -> {});
    }

    @Test
    void mongodbRestart() {
        String follows = MongoWitness.LAB.command("while (!db.hello().secondary) sleep(50)");
        restart(
                "mongo",
                "mongodb",
                () -> script("restart", "mongo", follows, MongoWitness.LAB.command("rs.stepDown()")));
    }

    @Test
    void mysqlRestart() {
        String members = " FROM performance_schema.replication_group_members WHERE ";
        String follows = MySqlWitness.command("SELECT member_state" + members + "member_id = @@server_uuid")
                + " | grep -q ONLINE";
        restart("mysql", "mysql", () -> script("restart", "mysql", follows, makePrimary("mysql-0")));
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

    /**
     * @param byHand what to run in the primary's pod
     * @param afterwards puts back what that leaves
     */
    private void switchover(String cluster, String manifest, Supplier<String> byHand, Runnable afterwards) {
        lab.with(cluster, Manifest.of(manifest).yaml())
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

    private String makePrimary(String pod) {
        return MySqlWitness.command("SELECT group_replication_set_as_primary('"
                + lab.exec(pod, MySqlWitness.command("SELECT @@server_uuid")) + "')");
    }

    /** A rollout can leave a replica that never follows again, so it goes last and each round has a new deployment. */
    private void restart(String cluster, String manifest, Supplier<List<String>> byHand) {
        Runnable primaryToHighest = () ->
                lab.dbops("switchover", cluster, "--candidate", cluster + "-2").expect(0);
        Comparison.run(
                "Rolling restart of " + cluster,
                () -> {
                    deleteNamespace();
                    lab = new Lab(worker).with(cluster, Manifest.of(manifest).yaml());
                    primaryToHighest.run();
                    return ledger(cluster, 3, lab.command("restart", cluster));
                },
                new Comparison.Peer("a script", () -> {
                    primaryToHighest.run();
                    return ledger(cluster, 3, byHand.get());
                }),
                new Comparison.Peer("kubectl", () -> {
                    primaryToHighest.run();
                    return figures(lab.ledger.run(cluster, 3, rolloutRestart(cluster)));
                }));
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
