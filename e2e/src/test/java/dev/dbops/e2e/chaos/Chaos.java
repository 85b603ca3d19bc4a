package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabTemporal;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Relay;
import dev.dbops.e2e.Shell;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
        // The worker is told its namespaces as it starts.
        Map<Round, Lab> labs = new HashMap<>();
        rounds.forEach(round -> labs.put(round, Lab.withOwnTaskQueue()));
        List<String> namespaces =
                labs.values().stream().map(lab -> lab.namespace).toList();
        try (LabTemporal temporal = new LabTemporal();
                Relay relay = Relay.toApiServer();
                EvictionWebhook webhook = rounds.stream().anyMatch(round -> round.has(Verb.EVICT))
                        ? new EvictionWebhook(namespaces)
                        : null;
                LabWorker worker = worker(temporal, relay, webhook)) {
            labs.values().forEach(lab -> lab.use(worker));
            Absences absences = new Absences();
            Table table = new Table(temporal.address(), absences, tally);
            List<CompletableFuture<?>> played = lanes(round -> table.run(round, labs.get(round)));
            Random random = new Random(seed);
            for (int fault = random.nextInt(4); sleepsOut(played, 10 + random.nextInt(longestCalm - 10)); fault++) {
                int kind = fault % 4;
                absences.during(() -> inflict(kind, temporal, relay, worker, tally));
            }
            played.forEach(CompletableFuture::join);
            tally.check(
                    "secret in the log",
                    worker.log.toString(),
                    () -> assertThat(worker.logText().contains(Table.PASSWORD)).isFalse());
        } finally {
            namespaces.forEach(
                    namespace -> Lab.API.namespaces().withName(namespace).delete());
        }
        tally.assertClean();
    }

    /**
     * The longest rounds go first, so that the lanes end together. Heavy rounds need the processor while the others mostly wait, so they have one
     * lane, and a second only once the others have all begun.
     */
    private List<CompletableFuture<?>> lanes(Consumer<Round> play) {
        Queue<Round> heavy = new ConcurrentLinkedQueue<>();
        Queue<Round> light = new ConcurrentLinkedQueue<>();
        rounds.stream()
                .sorted(Comparator.comparing(Round::length).reversed())
                .forEach(round -> (round.variant().subject().heavy() ? heavy : light).add(round));
        return IntStream.range(0, ROUNDS_AT_ONCE)
                .mapToObj(
                        lane -> lane == 0 ? List.of(heavy, light) : lane == 1 ? List.of(light, heavy) : List.of(light))
                .<CompletableFuture<?>>map(queues -> Background.supply(() -> {
                    queues.forEach(queue -> Stream.generate(queue::poll)
                            .takeWhile(Objects::nonNull)
                            .forEach(play));
                    return queues;
                }))
                .toList();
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
    private static boolean sleepsOut(List<CompletableFuture<?>> played, int seconds) {
        for (int second = 0; second < seconds && !played.stream().allMatch(Future::isDone); second++) {
            Shell.pause(Duration.ofSeconds(1));
        }
        return !played.stream().allMatch(Future::isDone);
    }

    private LabWorker worker(LabTemporal temporal, Relay relay, @Nullable EvictionWebhook webhook) {
        Map<String, String> env = new HashMap<>(relay.workerEnvironment());
        env.put("TEMPORAL_ADDRESS", temporal.address());
        if (webhook != null) {
            env.putAll(webhook.workerEnvironment());
        }
        return new LabWorker(
                launcher, "chaos-" + UUID.randomUUID(), env, webhook == null ? new String[0] : webhook.workerFlags());
    }
}
