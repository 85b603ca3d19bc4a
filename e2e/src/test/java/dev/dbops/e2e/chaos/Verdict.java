package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Window;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import io.temporal.api.history.v1.HistoryEvent;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Holds what operations reported against what the database shows. */
record Verdict(Judge judge, Tally tally, List<Window> faults) {

    /** For an operation that has just ended, with nothing else under way. */
    void on(Move move, OperationStatus status) {
        if (status.phase() != Phase.SUCCEED) {
            heals(move);
        } else if (move.verb() == Verb.STOP) {
            tally.check("false success", move.id(), move.mustHold());
        } else if (faults.stream().anyMatch(fault -> fault.covers(status.finishedAt()))) {
            onceHealed(move);
        } else {
            tally.check("false success", move.id(), () -> {
                judge.healthyPrimary();
                move.mustHold().run();
            });
        }
    }

    /** For a success near a fault, which may have told only after dbops' last look, and have moved the primary since. */
    void onceHealed(Move move) {
        if (heals(move) && move.verb() != Verb.SWITCHOVER) {
            tally.check("false success", move.id(), move.mustHold());
        }
    }

    /** For two that ran in either order. The database is as the later one left it. */
    void onBoth(Move move, OperationStatus status, Move other, OperationStatus otherStatus) {
        if (status.finishedAt().isBefore(otherStatus.finishedAt())) {
            onBoth(other, otherStatus, move, status);
            return;
        }
        on(move, status);
        if (otherStatus.phase() == Phase.SUCCEED) {
            onceHealed(other);
        }
    }

    /** A revert that came after the last step had begun may have come after dbops' last look. */
    void onReverted(Move move, OperationStatus status, Instant reverted) {
        if (status.phase() == Phase.SUCCEED && reverted.isAfter(lastStepBegan(status))) {
            heals(move);
            return;
        }
        on(move, status);
        if (status.phase() == Phase.FAILED) {
            // The revert of a first resize only removes fields, and Kubernetes does not record who does that.
            String named = move.verb() == Verb.RESIZE ? Revert.WRITER + "|^another writer has" : Revert.WRITER;
            tally.check(
                    "writer not named",
                    move.id(),
                    () -> assertThat(status.message()).containsPattern(named));
        }
    }

    /** Where the primary was silent for all of the last step, a success needs another member that takes writes. */
    void onStruck(Move move, OperationStatus status, Blow blow) {
        if (status.phase() == Phase.SUCCEED && move.verb() != Verb.STOP) {
            boolean writable =
                    !judge.writersAmong(judge.othersThan(blow.victim)).isEmpty();
            if (!writable && blow.silenced(lastStepBegan(status), status.finishedAt())) {
                tally.violation("false success", move.id(), blow.victim + " was silent, and no other took writes");
            }
        }
    }

    /** The other held the cluster from when it began to plan until its last step ended. */
    void oneAtATime(Move move, List<HistoryEvent> history, OperationStatus other) {
        if (other.startedAt() != null) {
            Instant until = latest(other, StepStatus::finishedAt);
            tally.check(
                    "two at once",
                    move.id(),
                    () -> assertThat(Writes.in(history))
                            .as(
                                    "its writes while %s held the cluster, from %s to %s",
                                    other.id(), other.startedAt(), until)
                            .filteredOn(write -> write.started().isAfter(other.startedAt())
                                    && write.started().isBefore(until))
                            .isEmpty());
        }
    }

    /** Returns the assertion that the pods and the spec are still as they are now. */
    Runnable unchanged() {
        Map<String, String> pods = judge.uids();
        JsonNode spec = judge.spec();
        return () -> {
            assertThat(judge.uids()).isEqualTo(pods);
            assertThat(judge.spec()).isEqualTo(spec);
        };
    }

    /** A hold on the clients expires by itself, however its operation ended. */
    void clientsAreReleased(String where) {
        tally.check(
                "clients left paused",
                where,
                () -> Shell.eventually(() -> {
                    List<String> poolers = Pods.names(Lab.API
                            .pods()
                            .inNamespace(judge.lab().namespace)
                            .withLabel("app", "pgbouncer")
                            .list()
                            .getItems());
                    assertThat(judge.ask(poolers, "psql -XAtq -h /tmp -p 6432 -U pgbouncer -c 'SHOW STATE'")
                                    .values())
                            .isNotEmpty()
                            .allMatch(state -> state.contains("paused|no"));
                }));
    }

    boolean heals(Move move) {
        return tally.check("left unhealthy", move.id(), judge::awaitHealthyOrStopped);
    }

    private static Instant lastStepBegan(OperationStatus status) {
        return latest(status, StepStatus::startedAt);
    }

    private static Instant latest(OperationStatus status, Function<StepStatus, Instant> time) {
        return status.steps().stream()
                .map(time)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(status.startedAt());
    }
}
