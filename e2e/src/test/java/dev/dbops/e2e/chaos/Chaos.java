package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabTemporal;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Relay;
import dev.dbops.e2e.Shell;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Random operations on real databases under writing clients, while the worker, Temporal and the API server come and go. */
record Chaos(long seed, int operations, List<Subject> subjects) {
    private static final String PASSWORD = "lab-only-password";

    /** Longer than the heartbeat timeout and a workflow task's. */
    private static final Duration FREEZE = Duration.ofSeconds(22);

    void run() throws Exception {
        Tally tally = new Tally();
        ExecutorService threads = Executors.newCachedThreadPool();
        try (LabTemporal temporal = new LabTemporal();
                Relay relay = Relay.toApiServer();
                LabWorker worker = new LabWorker(environment(temporal, relay));
                Lab lab = new Lab(worker)) {
            lab.setEnv("TEMPORAL_ADDRESS", temporal.address());
            subjects.forEach(subject -> lab.apply(Lab.manifest(subject.manifest)));
            subjects.forEach(subject -> lab.awaitHealthy(subject.cluster));
            AtomicInteger remaining = new AtomicInteger(operations);
            List<Future<?>> lanes = subjects.stream()
                    .<Future<?>>map(subject -> threads.submit(() -> runUnderLedger(lab, subject, remaining, tally)))
                    .toList();
            Random random = new Random(seed);
            for (int fault = random.nextInt(4); sleepsOut(lanes, 10 + random.nextInt(50)); fault++) {
                inflict(fault % 4, temporal, relay, worker, tally);
            }
            for (Future<?> lane : lanes) {
                lane.get();
            }
            tally.check(
                    "queue stuck",
                    "",
                    () -> subjects.forEach(subject ->
                            assertThat(lab.describe(subject.cluster).queue()).isEmpty()));
            tally.ids()
                    .forEach(id -> tally.check(
                            "secret in a history",
                            id,
                            () -> assertThat(lab.historyText(id).contains(PASSWORD))
                                    .isFalse()));
            tally.check(
                    "secret in a log or Event",
                    "",
                    () -> assertThat(worker.logText() + lab.kubectl("get", "events", "-o", "yaml"))
                            .doesNotContain(PASSWORD));
        } finally {
            threads.shutdownNow();
        }
        tally.assertClean();
    }

    private void runUnderLedger(Lab lab, Subject subject, AtomicInteger remaining, Tally tally) {
        tally.check("lost writes", subject.cluster, () -> {
            JsonNode ledger = lab.ledger.whileWriting(
                    subject.cluster,
                    () -> tally.check(
                            "lane broke",
                            subject.cluster,
                            () -> new Lane(lab, subject, seed * 31 + subject.cluster.hashCode(), tally)
                                    .run(remaining)));
            tally.count("ledger", subject.cluster + " " + ledger);
            assertThat(ledger.path("lost").asInt(-1)).isZero();
        });
    }

    private static void inflict(int fault, LabTemporal temporal, Relay relay, LabWorker worker, Tally tally) {
        tally.count(
                List.of("worker killed", "worker frozen", "Temporal restarted", "API server cut off")
                        .get(fault),
                "");
        switch (fault) {
            case 0 -> {
                worker.kill();
                worker.start();
            }
            case 1 -> {
                Shell.run("sh", "-c", "kill -STOP " + worker.pid()).expect(0);
                Shell.pause(FREEZE);
                Shell.run("sh", "-c", "kill -CONT " + worker.pid()).expect(0);
            }
            case 2 -> {
                temporal.kill();
                temporal.start();
            }
            default -> {
                relay.cut();
                Shell.pause(Duration.ofSeconds(15));
                relay.restore();
            }
        }
    }

    /** Returns false as soon as all lanes are done. */
    private static boolean sleepsOut(List<Future<?>> lanes, int seconds) {
        for (int second = 0; second < seconds && !lanes.stream().allMatch(Future::isDone); second++) {
            Shell.pause(Duration.ofSeconds(1));
        }
        return !lanes.stream().allMatch(Future::isDone);
    }

    private static Map<String, String> environment(LabTemporal temporal, Relay relay) {
        Map<String, String> env = new HashMap<>(relay.workerEnvironment());
        env.put("TEMPORAL_ADDRESS", temporal.address());
        return env;
    }
}
