package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Window;
import dev.dbops.e2e.chaos.Round.Turn;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Takes a round's turns one after the other: runs each operation, brings its fate upon it, and has it judged. */
final class Play {
    /** Outlasts Patroni's leader lock, and a pod's grace period after it has turned unready. */
    private static final Duration LONG_BLOW = Duration.ofSeconds(60);

    /** Outlasts only the Sentinels' and etcd's patience. */
    private static final Duration SHORT_BLOW = Duration.ofSeconds(12);

    private final Judge judge;
    private final Runs runs;
    private final Tally tally;
    private final List<Window> faults = new ArrayList<>();
    private final Verdict verdict;
    private boolean needsRepair;

    Play(Judge judge, Runs runs, Tally tally) {
        this.judge = judge;
        this.runs = runs;
        this.tally = tally;
        this.verdict = new Verdict(judge, tally, faults);
    }

    List<Window> faults() {
        return List.copyOf(faults);
    }

    /** A request that lapsed while Temporal or the worker was away says to submit it again, as a user then would. */
    void take(Turn turn) {
        if (runs.status(play(turn).id()).message().startsWith("no worker picked up the request")) {
            play(turn);
        }
    }

    /** Leaves the database running, and nothing for the next operation to repair. */
    private Move play(Turn turn) {
        Random random = new Random(turn.seed());
        Move move = Move.of(turn.verb(), tally.nextSerial(), judge, random);
        if (turn.drift() != Drift.NONE) {
            drift(move, turn.drift(), random);
            return move;
        }
        switch (turn.fate()) {
            case LEFT_ALONE -> leaveAlone(move);
            case CANCELLED, TERMINATED -> interrupt(move, turn.fate(), random);
            case PRIMARY_KILLED, PRIMARY_FROZEN, PRIMARY_BUSY -> strike(move, turn.fate(), random);
            case SPEC_REVERTED -> revert(move);
            case RESET -> resetWithRival(move, random);
            case RESET_AFTER_UNDO -> resetAfterUndo(move, random);
        }
        if (needsRepair || judge.replicas() == 0) {
            needsRepair = false;
            Move start = Move.of(Verb.START, tally.nextSerial(), judge, random);
            runs.submit(start);
            verdict.on(start, followUp(start));
        }
        return move;
    }

    private OperationStatus followUp(Move move) {
        OperationStatus status = runs.awaitEnd(move.id());
        tally.count("follow-up " + status.phase(), describe(move, status));
        return status;
    }

    /** The drift lasts through the start that follows a stop. Where dbops has refused or failed, the database must be whole once it is mended. */
    private void drift(Move move, Drift drift, Random random) {
        Drifter drifter = new Drifter(judge, drift);
        drifter.begin(() -> runs.ids().contains(move.id()) && runs.ended(move.id()));
        tally.count(drift.name(), move.id());
        runs.submit(move);
        Move last = move;
        OperationStatus status = end(move);
        if (judge.replicas() == 0) {
            verdict.on(move, status);
            last = Move.of(Verb.START, tally.nextSerial(), judge, random);
            runs.submit(last);
            drifter.starting();
            status = followUp(last);
        }
        if (status.phase() == Phase.SUCCEED) {
            verdict.on(last, status);
            tally.check("false success", move.id(), drifter::mustHold);
        }
        drifter.mend().ifPresent(member -> {
            Move rebuild = new Move(
                    "op-" + tally.nextSerial(),
                    Verb.REBUILD,
                    List.of("--member", member, "--accept", "data-loss"),
                    () -> {});
            runs.submit(rebuild);
            verdict.on(rebuild, followUp(rebuild));
        });
        verdict.heals(move);
    }

    private void leaveAlone(Move move) {
        Map<String, String> pods = judge.uids();
        JsonNode spec = judge.spec();
        runs.submit(move);
        OperationStatus status = end(move);
        if (status.refused()) {
            tally.check("refused after a change", move.id(), () -> {
                assertThat(judge.uids()).isEqualTo(pods);
                assertThat(judge.spec()).isEqualTo(spec);
            });
        }
        verdict.on(move, status);
    }

    private void interrupt(Move move, Fate fate, Random random) {
        submitAndLetRun(move, random);
        if (fate == Fate.TERMINATED) {
            runs.terminate(move.id());
        } else {
            runs.cancel(move.id());
        }
        OperationStatus status = end(move);
        needsRepair = terminated(status);
        verdict.on(move, status);
    }

    private void strike(Move move, Fate fate, Random random) {
        boolean worst = fate == Fate.PRIMARY_BUSY && judge.variant().has(Variation.SLOW_FAILOVER);
        boolean foreseeable = worst || (fate != Fate.PRIMARY_KILLED && random.nextInt(3) > 0);
        Duration length = worst || (foreseeable && random.nextBoolean()) ? LONG_BLOW : SHORT_BLOW;
        if (!foreseeable) {
            submitAndLetRun(move, random);
        }
        boolean survives = judge.subject() != Subject.MYSQL
                || fate != Fate.PRIMARY_KILLED
                || judge.replicas() > 2; // it may have been scaled in
        Optional<Blow> blow = judge.primary()
                .filter(primary -> survives)
                .map(primary -> new Blow(judge, primary, fate, length, foreseeable));
        if (foreseeable) {
            Shell.pause(length.dividedBy(3)); // a long one has made the pod unready by then
            runs.submit(move);
        }
        OperationStatus status = end(move);
        blow.ifPresent(each -> verdict.onStruck(move, status, each));
        blow.flatMap(Blow::await).ifPresent(window -> {
            faults.add(window);
            tally.count(fate.name(), move.id() + " " + blow.get().victim + " " + window);
        });
        if (blow.isPresent() && status.phase() == Phase.SUCCEED && move.verb() != Verb.STOP) {
            verdict.onceHealed(move);
        } else {
            verdict.on(move, status);
        }
    }

    private void revert(Move move) {
        Revert revert = new Revert(judge, judge.statefulSet().getSpec());
        runs.submit(move);
        Instant deadline = Instant.now().plus(Runs.STUCK_AFTER);
        Optional<Instant> reverted =
                revert.await(() -> runs.ended(move.id()) || Instant.now().isAfter(deadline));
        reverted.ifPresent(at -> tally.count(Fate.SPEC_REVERTED.name(), move.id()));
        OperationStatus status = end(move);
        reverted.ifPresentOrElse(at -> verdict.onReverted(move, status, at), () -> verdict.on(move, status));
    }

    /** The rival changes something else, so that what each of the two asked for must hold once both have ended. */
    private void resetWithRival(Move move, Random random) {
        Move rival = Move.of(
                move.verb() == Verb.RECONFIGURE ? Verb.RESTART : Verb.RECONFIGURE, tally.nextSerial(), judge, random);
        submitAndLetRun(move, random);
        runs.submit(rival);
        tally.count(Fate.RESET.name(), move.id() + " " + runs.reset(move.id(), runs.tasks(move.id()), random));
        OperationStatus rivalStatus = runs.awaitEnd(rival.id());
        tally.count("rival " + rivalStatus.phase(), describe(rival, rivalStatus));
        OperationStatus status = end(move);
        verdict.oneAtATime(move, runs.history(move.id()), rivalStatus);
        verdict.onBoth(move, status, rival, rivalStatus);
    }

    private void resetAfterUndo(Move move, Random random) {
        submitAndLetRun(move, random);
        List<Long> before = runs.tasks(move.id());
        runs.cancel(move.id());
        runs.awaitEnd(move.id());
        tally.count(Fate.RESET_AFTER_UNDO.name(), move.id() + " " + runs.reset(move.id(), before, random));
        verdict.on(move, end(move));
    }

    private void submitAndLetRun(Move move, Random random) {
        runs.submit(move);
        runs.await(move.id(), status -> !status.steps().isEmpty());
        Shell.pause(Duration.ofMillis(random.nextInt(move.verb() == Verb.SWITCHOVER ? 2000 : 8000)));
    }

    private OperationStatus end(Move move) {
        OperationStatus status = runs.awaitEnd(move.id());
        tally.operation(
                terminated(status)
                        ? "Terminated"
                        : status.refused() ? "Refused" : status.phase().toString(),
                describe(move, status));
        return status;
    }

    private String describe(Move move, OperationStatus status) {
        return move + " on " + judge.variant()
                + (status.phase() == Phase.SUCCEED ? "" : ": " + status.message() + " " + status.leftovers());
    }

    private static boolean terminated(OperationStatus status) {
        return status.message().startsWith("terminated");
    }
}
