package dev.dbops.e2e.chaos;

import dev.dbops.e2e.chaos.Round.Turn;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;

/** Takes a round's turns one after the other: runs each operation, brings its fate upon it, and has it judged. */
final class Play {
    private final Fates fates;
    private final Judge judge;
    private final Runs runs;
    private final Tally tally;
    private final Verdict verdict;
    private final Absences absences;
    private boolean needsRepair;

    Play(Fates fates, Absences absences) {
        this.fates = fates;
        this.judge = fates.judge;
        this.runs = fates.runs;
        this.tally = fates.tally;
        this.verdict = new Verdict(judge, tally, fates.faults);
        this.absences = absences;
    }

    void take(Turn turn) {
        switch (turn.verb()) {
            case FAILOVER, NEEDLESS_FAILOVER -> new FailoverTurn(fates, verdict).take(turn);
            case DRILL, RESTORE -> new CopyTurn(fates, verdict).take(turn);
            case MIGRATE -> new MigrationTurn(fates, verdict).take(turn);
            case EVICT -> new EvictionTurn(fates, verdict, absences).take(turn);
            default -> {
                if (play(turn).filter(id -> Fates.lapsed(runs.status(id))).isPresent()) {
                    play(turn);
                }
            }
        }
        if (judge.subject() == Subject.POOLED) {
            verdict.clientsAreReleased(turn.toString());
        }
    }

    /** Leaves the database running, and nothing for the next operation to repair. Returns the id of a request that may have lapsed. */
    private Optional<String> play(Turn turn) {
        Random random = new Random(turn.seed());
        Move move = Move.of(turn.verb(), tally.nextSerial(), judge, random);
        if (turn.drift() != Drift.NONE) {
            drift(move, turn.drift(), random);
            return Optional.of(move.id());
        } else if (turn.verb() == Verb.REBUILD && turn.fate() != Fate.LEFT_ALONE) {
            rebuild(move, turn.fate(), random);
            return Optional.empty();
        }
        switch (turn.fate()) {
            case LEFT_ALONE -> leaveAlone(move);
            case CANCELLED, TERMINATED, RESET_AFTER_UNDO -> interrupt(move, turn.fate(), random);
            case PRIMARY_KILLED, PRIMARY_FROZEN, PRIMARY_BUSY -> strike(move, turn.fate(), random);
            case SPEC_REVERTED -> revert(move);
            case RESET -> resetWithRival(move, random);
        }
        if (needsRepair || judge.replicas() == 0) {
            needsRepair = false;
            Move start = Move.of(Verb.START, tally.nextSerial(), judge, random);
            verdict.on(start, fates.followUp(start));
        }
        return Optional.of(move.id());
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
            status = fates.countFollowUp(last, runs.awaitEnd(last.id()));
        }
        if (status.phase() == Phase.SUCCEED) {
            verdict.on(last, status);
            tally.check("false success", move.id(), drifter::mustHold);
        }
        drifter.mend().ifPresent(member -> {
            Move rebuild = Move.rebuild("op-" + tally.nextSerial(), judge, member, "--accept", "data-loss");
            verdict.on(rebuild, fates.followUp(rebuild));
        });
        verdict.heals(move);
    }

    private void leaveAlone(Move move) {
        Runnable unchanged = verdict.unchanged();
        runs.submit(move);
        OperationStatus status = end(move);
        if (status.refused()) {
            tally.check("refused after a change", move.id(), unchanged);
        }
        verdict.on(move, status);
    }

    private void interrupt(Move move, Fate fate, Random random) {
        fates.submitAndLetRun(move, random);
        fates.interfere(move.id(), fate, random);
        OperationStatus status = end(move);
        needsRepair = Fates.terminated(status);
        verdict.on(move, status);
    }

    /** Data that is gone stays gone. The copy goes on by itself after a cancellation, except in etcd. Otherwise it takes another rebuild. */
    private void rebuild(Move move, Fate fate, Random random) {
        OperationStatus status = fates.drawn(move, fate, random);
        if (status.phase() == Phase.SUCCEED && fate.blow()) {
            verdict.onceHealed(move);
        } else if (status.phase() == Phase.SUCCEED || (fate == Fate.CANCELLED && judge.subject() != Subject.KV)) {
            verdict.on(move, status);
        } else {
            if (!judge.healthyWithin(Duration.ofSeconds(30))) {
                fates.followUp(new Move("op-" + tally.nextSerial(), Verb.REBUILD, move.flags(), () -> {}));
            }
            verdict.heals(move);
        }
    }

    private void strike(Move move, Fate fate, Random random) {
        Optional<Blow> blow = fates.strike(move, fate, random);
        OperationStatus status = end(move);
        blow.ifPresent(each -> verdict.onStruck(move, status, each));
        blow.ifPresent(each -> fates.outlast(each, fate, move.id()));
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
        fates.submitAndLetRun(move, random);
        runs.submit(rival);
        fates.interfere(move.id(), Fate.RESET, random);
        OperationStatus rivalStatus = fates.countFollowUp(rival, runs.awaitEnd(rival.id()));
        OperationStatus status = end(move);
        verdict.oneAtATime(move, runs.history(move.id()), rivalStatus);
        verdict.onBoth(move, status, rival, rivalStatus);
    }

    private OperationStatus end(Move move) {
        return fates.count(move, runs.awaitEnd(move.id()));
    }
}
