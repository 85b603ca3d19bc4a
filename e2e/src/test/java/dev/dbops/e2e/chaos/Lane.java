package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Runs random operations on one database, one after the other, cancelling or terminating some, and judges each. */
final class Lane {
    private static final Duration STUCK_AFTER = Duration.ofMinutes(8);

    private final Lab lab;
    private final Judge judge;
    private final Random random;
    private final Tally tally;

    Lane(Lab lab, Subject subject, long seed, Tally tally) {
        this.lab = lab;
        this.judge = new Judge(lab, subject);
        this.random = new Random(seed);
        this.tally = tally;
    }

    /** Takes operations from the shared count until none is left, then leaves the database running. */
    void run(AtomicInteger remaining) {
        boolean terminated = false;
        for (int serial = remaining.getAndDecrement(); serial > 0; serial = remaining.getAndDecrement()) {
            terminated = play(Move.choose(random, judge, serial), "op-" + serial, random.nextInt(8));
        }
        if (terminated || judge.replicas() == 0) {
            play(Move.of(judge, () -> {}, "start"), "last-" + judge.subject().cluster, -1);
        }
        assertThat(judge.statefulSet().getSpec().getUpdateStrategy().getType()).isEqualTo("RollingUpdate");
    }

    /** Returns whether it was terminated. */
    private boolean play(Move move, String id, int fate) {
        submit(move, id);
        Duration delay = Duration.ofMillis(random.nextInt(8000));
        if (fate == 0 || fate == 1) {
            Shell.pause(delay);
            patiently(() -> interrupt(id, fate == 1));
        }
        OperationStatus status = awaitEnd(id);
        boolean terminated = status.message().startsWith("terminated");
        tally.record(
                status,
                terminated
                        ? "Terminated"
                        : status.refused() ? "Refused" : status.phase().toString(),
                move.words());
        if (status.phase() == Phase.SUCCEED) {
            tally.check("false success", id, move.mustHold());
        } else if (judge.replicas() > 0) {
            tally.check("left unhealthy", id, () -> Shell.eventually(judge::healthyPrimary));
        }
        return terminated;
    }

    private void submit(Move move, String id) {
        List<String> words = new ArrayList<>(move.words());
        words.addAll(List.of("-n", lab.namespace, "--id", id, "--detach", "--timeout", "6m"));
        patiently(() -> assertThat(lab.inProcess(words).exit()).isNotEqualTo(4));
    }

    private void interrupt(String id, boolean terminate) {
        if (lab.status(id).phase().ended()) {
            return;
        }
        if (terminate) {
            lab.terminate(id);
        } else {
            assertThat(lab.inProcess(List.of("cancel", id)).exit()).isNotEqualTo(4);
        }
    }

    private OperationStatus awaitEnd(String id) {
        AtomicReference<OperationStatus> status = new AtomicReference<>();
        Instant deadline = Instant.now().plus(STUCK_AFTER);
        do {
            assertThat(Instant.now()).as("stuck: %s", status.get()).isBefore(deadline);
            Shell.pause(Duration.ofMillis(250));
            patiently(() -> status.set(lab.status(id)));
        } while (!status.get().phase().ended());
        return status.get();
    }

    /** Temporal or the worker may be away just now. */
    private static void patiently(Runnable call) {
        Shell.eventually(() -> {
            try {
                call.run();
            } catch (RuntimeException away) {
                throw new AssertionError(away);
            }
        });
    }
}
