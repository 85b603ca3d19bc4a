package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Round.Turn;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A failover, called for or not, and the rejoin of whatever it fenced. Never may two members take writes. */
record FailoverTurn(Fates fates, Verdict verdict) {
    private static final String[] ACCEPT = {"--accept", "data-loss"};
    private static final int MOST_REPEATS = 2;

    void take(Turn turn) {
        Random random = new Random(turn.seed());
        Move move = Move.unjudged(turn.verb(), fates.tally.nextSerial(), ACCEPT);
        if (turn.verb() == Verb.FAILOVER) {
            afterOutage(move, turn.fate(), random);
        } else {
            needless(move, turn.fate(), random);
        }
        if (fates.tally.clean()) {
            rejoin();
            verdict.heals(move);
        }
    }

    /** An interrupted failover is run again, as docs/failover.md says, unless some member has become primary. */
    private void afterOutage(Move move, Fate fate, Random random) {
        // Each question to a hung member takes dbops its whole timeout, so that is the rarer case.
        Outage outage = new Outage(fates.judge, random.nextInt(3) == 0);
        fates.outages.add(outage.window);
        fates.tally.count("primary taken away", move.id() + " " + outage.victims + " " + outage.window);
        awaitCalledFor(move);
        OperationStatus status = fates.drawn(move, fate, random);
        for (int repeat = 0;
                repeat < MOST_REPEATS && status.phase() != Phase.SUCCEED && awaitCalledFor(move);
                repeat++) {
            status = fates.followUp(Move.unjudged(Verb.FAILOVER, fates.tally.nextSerial(), ACCEPT));
        }
        if (status.phase() == Phase.SUCCEED) {
            onSuccess(status.id());
        }
        outage.wake();
        oneWriter(status.id());
        outage.end();
    }

    /** A primary that a blow has killed may be failed over before the database gets round to it. */
    private void needless(Move move, Fate fate, Random random) {
        Runnable unchanged = verdict.unchanged();
        OperationStatus status = fates.drawn(move, fate, random);
        if (fate == Fate.LEFT_ALONE) {
            fates.tally.check("failover of a working primary", move.id(), () -> {
                assertThat(status.refused()).as("refused: %s", status.message()).isTrue();
                unchanged.run();
            });
        } else if (status.refused()) {
            fates.tally.check("refused after a change", move.id(), unchanged);
        } else {
            oneWriter(move.id());
        }
    }

    /** Waits until dbops would fail over, and returns false if a member takes writes first. */
    private boolean awaitCalledFor(Move move) {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(4));
        while (!fates.runs.wouldRun(move)) {
            if (!fates.judge.writersAmong(awake()).isEmpty()) {
                return false;
            }
            assertThat(Instant.now())
                    .as("there is no primary, and the failover is still refused")
                    .isBefore(deadline);
            Shell.pause(Duration.ofSeconds(3));
        }
        return true;
    }

    /** A frozen member would only keep the question waiting. One that was fenced and let go again is in a new pod. */
    private List<String> awake() {
        return fates.judge.membersOf(fates.judge.subject().cluster).stream()
                .filter(pod -> !Pods.markedHung(pod))
                .map(Pods::name)
                .toList();
    }

    private void onSuccess(String id) {
        Judge judge = fates.judge;
        List<String> survivors = judge.lab().pods(judge.subject().cluster).stream()
                .filter(pod -> !Pods.fenced(pod) && !Pods.markedHung(pod))
                .map(Pods::name)
                .toList();
        fates.tally.check("false success", id, () -> {
            assertThat(judge.writersAmong(survivors))
                    .as("the survivors that take writes")
                    .hasSize(1);
            assertThat(judge.ask(survivors, judge.subject().database.roleScript())
                            .values())
                    .containsOnlyOnce("primary")
                    .isSubsetOf("primary", "replica");
        });
    }

    private void oneWriter(String id) {
        fates.tally.check(
                "two writers",
                id,
                () -> assertThat(fates.judge.writersAmong(fates.judge.uids().keySet()))
                        .hasSizeLessThan(2));
    }

    private void rejoin() {
        List<String> fenced = fenced();
        if (fenced.isEmpty()) {
            return;
        }
        String[] flags = Stream.concat(fenced.stream().flatMap(pod -> Stream.of("--rejoin", pod)), Stream.of(ACCEPT))
                .toArray(String[]::new);
        Move rejoin = Move.unjudged(Verb.REJOIN, fates.tally.nextSerial(), flags);
        OperationStatus status = fates.followUp(rejoin);
        oneWriter(rejoin.id());
        fates.tally.check(
                "left fenced",
                rejoin.id(),
                () -> assertThat(fenced()).as(status.message()).isEmpty());
    }

    private List<String> fenced() {
        return fates.judge.lab().pods(fates.judge.subject().cluster).stream()
                .filter(Pods::fenced)
                .map(Pods::name)
                .toList();
    }
}
