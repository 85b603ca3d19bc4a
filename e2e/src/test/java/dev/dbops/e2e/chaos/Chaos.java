package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.LabTemporal;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Relay;
import dev.dbops.e2e.Shell;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/**
 * Plays rounds side by side, while the worker, Temporal and the API server come and go.
 *
 * @param longestCalm the most seconds between two of those faults
 */
record Chaos(String launcher, long seed, int longestCalm, List<Round> rounds) {
    private static final int ROUNDS_AT_ONCE = Integer.getInteger("e2e.rounds", 4);

    /** Longer than the heartbeat timeout and a workflow task's. */
    private static final Duration FREEZE = Duration.ofSeconds(22);

    void run() throws Exception {
        Tally tally = new Tally();
        ExecutorService threads = Executors.newFixedThreadPool(ROUNDS_AT_ONCE);
        try (LabTemporal temporal = new LabTemporal();
                Relay relay = Relay.toApiServer();
                LabWorker worker =
                        new LabWorker(launcher, "chaos-" + UUID.randomUUID(), environment(temporal, relay))) {
            Table table = new Table(worker, temporal.address(), tally);
            Semaphore room = new Semaphore(ROUNDS_AT_ONCE, true);
            // Redis' rounds take longest, so they do not start last.
            List<Future<?>> played = rounds.stream()
                    .sorted(Comparator.comparing(round -> round.variant().subject() != Subject.CACHE))
                    .<Future<?>>map(round -> threads.submit(() -> {
                        int places = round.variant().subject().heavy() ? 2 : 1;
                        room.acquireUninterruptibly(places);
                        try {
                            table.run(round);
                        } finally {
                            room.release(places);
                        }
                    }))
                    .toList();
            Random random = new Random(seed);
            for (int fault = random.nextInt(4); sleepsOut(played, 10 + random.nextInt(longestCalm - 10)); fault++) {
                inflict(fault % 4, temporal, relay, worker, tally);
            }
            for (Future<?> each : played) {
                each.get();
            }
            tally.check(
                    "secret in the log",
                    worker.log.toString(),
                    () -> assertThat(worker.logText().contains(Table.PASSWORD)).isFalse());
        } finally {
            threads.shutdownNow();
        }
        tally.assertClean();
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

    /** Returns false as soon as all rounds are done. */
    private static boolean sleepsOut(List<Future<?>> played, int seconds) {
        for (int second = 0; second < seconds && !played.stream().allMatch(Future::isDone); second++) {
            Shell.pause(Duration.ofSeconds(1));
        }
        return !played.stream().allMatch(Future::isDone);
    }

    private static Map<String, String> environment(LabTemporal temporal, Relay relay) {
        Map<String, String> env = new HashMap<>(relay.workerEnvironment());
        env.put("TEMPORAL_ADDRESS", temporal.address());
        return env;
    }
}
