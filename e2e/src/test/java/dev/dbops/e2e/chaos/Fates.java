package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Window;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs one round's operations, brings their fates upon them, and counts how they end. It judges nothing. */
final class Fates {
    /** Outlasts Patroni's leader lock, and a pod's grace period after it has turned unready. */
    private static final Duration LONG_BLOW = Duration.ofSeconds(60);

    /** Outlasts only the Sentinels' and etcd's patience. */
    private static final Duration SHORT_BLOW = Duration.ofSeconds(12);

    final Judge judge;
    final Runs runs;
    final Tally tally;
    final List<Window> faults = new CopyOnWriteArrayList<>();
    final List<Window> outages = new CopyOnWriteArrayList<>();

    Fates(Judge judge, Runs runs, Tally tally) {
        this.judge = judge;
        this.runs = runs;
        this.tally = tally;
    }

    Attribution attribution() {
        return new Attribution(judge.variant(), faults, outages);
    }

    /** Runs a turn's own operation to its end, and waits out any blow. */
    OperationStatus drawn(Move move, Fate fate, Random random) {
        return count(move, run(move, fate, random));
    }

    OperationStatus followUp(Move move) {
        return followUp(move, Fate.LEFT_ALONE, new Random(0));
    }

    OperationStatus followUp(Move move, Fate fate, Random random) {
        return countFollowUp(move, run(move, fate, random));
    }

    /** A request that lapsed while Temporal or the worker was away says to submit it again, as a user then would. */
    private OperationStatus run(Move move, Fate fate, Random random) {
        Optional<Blow> blow = Optional.empty();
        if (fate == Fate.LEFT_ALONE) {
            runs.submit(move);
        } else if (fate.blow()) {
            blow = strike(move, fate, random);
        } else {
            submitAndLetRun(move, random);
            interfere(move.id(), fate, random);
        }
        OperationStatus status = runs.awaitEnd(move.id());
        blow.ifPresent(each -> outlast(each, fate, move.id()));
        return lapsed(status) ? run(move.again(), fate, random) : status;
    }

    /** Cancels, terminates or resets it. */
    void interfere(String id, Fate fate, Random random) {
        switch (fate) {
            case CANCELLED -> runs.cancel(id);
            case TERMINATED -> runs.terminate(id);
            case RESET -> tally.count(fate.name(), id + " " + runs.reset(id, runs.tasks(id), random));
            case RESET_AFTER_UNDO -> {
                List<Long> before = runs.tasks(id);
                runs.cancel(id);
                runs.awaitEnd(id);
                tally.count(fate.name(), id + " " + runs.reset(id, before, random));
            }
            default -> throw new IllegalArgumentException(fate + " is not done to a run");
        }
    }

    /** Submits it, and strikes the primary before or while it runs. */
    Optional<Blow> strike(Move move, Fate fate, Random random) {
        boolean worst = fate == Fate.PRIMARY_BUSY && judge.variant().has(Variation.SLOW_FAILOVER);
        boolean foreseeable = worst || (fate != Fate.PRIMARY_KILLED && random.nextInt(3) > 0);
        Duration length = worst || (foreseeable && random.nextBoolean()) ? LONG_BLOW : SHORT_BLOW;
        if (!foreseeable) {
            submitAndLetRun(move, random);
        }
        Optional<Blow> blow = strike(fate, length, foreseeable);
        if (foreseeable) {
            Shell.pause(length.dividedBy(3)); // a long one has made the pod unready by then
            runs.submit(move);
        }
        return blow;
    }

    Optional<Blow> strikeNow(Fate fate) {
        return strike(fate, SHORT_BLOW, false);
    }

    private Optional<Blow> strike(Fate fate, Duration length, boolean foreseeable) {
        boolean survives = judge.subject() != Subject.MYSQL
                || fate != Fate.PRIMARY_KILLED
                || judge.replicas() > 2; // it may have been scaled in
        return judge.primary()
                .filter(primary -> survives)
                .map(primary -> new Blow(judge, primary, fate, length, foreseeable));
    }

    void outlast(Blow blow, Fate fate, String id) {
        blow.await().ifPresent(window -> {
            faults.add(window);
            tally.count(fate.name(), id + " " + blow.victim + " " + window);
        });
    }

    /** An operation of many unlike steps is let run into any one of them, however long those before it take. */
    void submitAndLetRun(Move move, Random random) {
        runs.submit(move);
        int steps = runs.await(move.id(), status -> !status.steps().isEmpty())
                .steps()
                .size();
        if (move.verb().released() || steps == 0) {
            boolean brief = move.verb() == Verb.SWITCHOVER || judge.subject().members == 1;
            Shell.pause(Duration.ofMillis(random.nextInt(brief ? 2000 : 8000)));
        } else {
            int step = random.nextInt(steps);
            runs.await(
                    move.id(), status -> status.steps().stream().skip(step).anyMatch(each -> each.startedAt() != null));
            Shell.pause(Duration.ofMillis(random.nextInt(500)));
        }
    }

    OperationStatus count(Move move, OperationStatus status) {
        tally.operation(move.verb(), judge.subject(), outcome(status), describe(move, status));
        return status;
    }

    OperationStatus countFollowUp(Move move, OperationStatus status) {
        tally.followUp(move.verb(), judge.subject(), outcome(status), describe(move, status));
        return status;
    }

    private String describe(Move move, OperationStatus status) {
        return move + " on " + judge.variant()
                + (status.phase() == Phase.SUCCEED ? "" : ": " + status.message() + " " + status.leftovers());
    }

    private static String outcome(OperationStatus status) {
        return terminated(status)
                ? "Terminated"
                : status.refused() ? "Refused" : status.phase().toString();
    }

    static boolean terminated(OperationStatus status) {
        return status.message().startsWith("terminated");
    }

    static boolean lapsed(OperationStatus status) {
        return status.message().startsWith("no worker picked up the request");
    }
}
