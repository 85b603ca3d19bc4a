package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.operation.OperationStatus;
import dev.dbops.temporal.Connection;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Starts and interferes with one cluster's operations, as a user would who waits out Temporal and the worker. */
final class Runs {
    static final Duration STUCK_AFTER = Duration.ofMinutes(8);

    private static final Set<Verb> OF_ONE_COMPONENT = Set.of(Verb.RECONFIGURE, Verb.RESIZE, Verb.UPGRADE, Verb.SCALE);

    private final Lab lab;
    private final Subject subject;
    private final String address;
    private final WorkflowClient temporal;
    private final CopyOnWriteArrayList<String> ids = new CopyOnWriteArrayList<>();

    Runs(Lab lab, Subject subject, String address) {
        this.lab = lab;
        this.subject = subject;
        this.address = address;
        this.temporal = Connection.local(address);
        lab.setEnv("TEMPORAL_ADDRESS", address);
    }

    void submit(Move move) {
        List<String> words = words(move, "--id", move.id(), "--detach", "--timeout", "6m");
        patiently(() -> {
            Shell.Result result = lab.inProcess(words);
            if (result.exit() != 0) {
                System.out.println(Instant.now() + " exit " + result.exit() + " for " + move + ": "
                        + result.err().strip());
            }
            assertThat(result.exit()).as(result.all()).isNotEqualTo(4);
            // Temporal may have gone away in the middle. The id makes it safe to ask again.
            return lab.status(move.id());
        });
        ids.add(move.id());
    }

    /** Whether its dry run passes. */
    boolean wouldRun(Move move) {
        return lab.inProcess(words(move, "--dry-run")).exit() == 0;
    }

    /** Takes in a run that the worker has started by itself. */
    void adopt(String id) {
        ids.addIfAbsent(id);
    }

    private List<String> words(Move move, String... more) {
        List<String> words =
                new ArrayList<>(move.command().isEmpty() ? List.of(move.verb().word, subject.cluster) : move.command());
        words.addAll(move.flags());
        if (subject == Subject.POOLED && OF_ONE_COMPONENT.contains(move.verb())) {
            words.addAll(List.of("--component", "postgresql"));
        }
        if (!words.get(0).equals("undo")) {
            words.addAll(List.of("-n", lab.namespace));
        }
        words.addAll(List.of(more));
        return words;
    }

    List<String> ids() {
        return List.copyOf(ids);
    }

    OperationStatus status(String id) {
        return patiently(() -> lab.status(id));
    }

    boolean ended(String id) {
        return status(id).phase().ended();
    }

    void cancel(String id) {
        patiently(() -> assertThat(lab.inProcess(List.of("cancel", id)).exit()).isNotEqualTo(4));
    }

    void terminate(String id) {
        patiently(() -> {
            if (!ended(id)) {
                lab.terminate(id);
            }
            return id;
        });
    }

    /** The events to which it can be reset. */
    List<Long> tasks(String id) {
        return history(id).stream()
                .filter(HistoryEvent::hasWorkflowTaskCompletedEventAttributes)
                .map(HistoryEvent::getEventId)
                .toList();
    }

    /** Resets it to the first of those tasks, or to one in their later half, and says which. */
    String reset(String id, List<Long> tasks, Random random) {
        int task = random.nextInt(3) == 0 ? 0 : (int) (tasks.size() * (1 + random.nextDouble()) / 2);
        String event = String.valueOf(tasks.get(task));
        patiently(() -> Shell.run(
                        "temporal",
                        "workflow",
                        "reset",
                        "--address",
                        address,
                        "-w",
                        id,
                        "-e",
                        event,
                        "--reason",
                        "chaos")
                .expect(0));
        return "to task " + (task + 1) + " of " + tasks.size() + ", event " + event;
    }

    /** Of its latest run. */
    List<HistoryEvent> history(String id) {
        return patiently(() -> temporal.streamHistory(id).toList());
    }

    OperationStatus awaitEnd(String id) {
        return await(id, status -> false);
    }

    /** Waits until it is so, or has ended. */
    OperationStatus await(String id, Predicate<OperationStatus> enough) {
        Instant deadline = Instant.now().plus(STUCK_AFTER);
        OperationStatus status = status(id);
        while (!status.phase().ended() && !enough.test(status)) {
            assertThat(Instant.now()).as("stuck: %s", status).isBefore(deadline);
            Shell.pause(Duration.ofMillis(500));
            status = status(id);
        }
        return status;
    }

    /** Temporal or the worker may be away just now. */
    static <T> T patiently(Supplier<T> call) {
        AtomicReference<T> result = new AtomicReference<>();
        Shell.eventually(() -> {
            try {
                result.set(call.get());
            } catch (RuntimeException away) {
                throw new AssertionError(away);
            }
        });
        return result.get();
    }
}
