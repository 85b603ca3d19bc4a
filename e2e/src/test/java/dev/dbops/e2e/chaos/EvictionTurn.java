package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Window;
import dev.dbops.e2e.chaos.Evictor.Admission;
import dev.dbops.e2e.chaos.Round.Turn;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Evicts the primary, and often a replica at the same time. While dbops is there, the primary goes only after a switchover, and no member goes while
 * another is down. A cancellation, a termination or a reset befalls the first switchover that the eviction starts.
 */
final class EvictionTurn {
    private static final Pattern OPERATION = Pattern.compile("the operation ((switchover|restart)-\\S+) is");

    private final Fates fates;
    private final Verdict verdict;
    private final Absences absences;
    private final Judge judge;
    private final Tally tally;
    private final Set<String> started = ConcurrentHashMap.newKeySet();
    private final AtomicInteger delays = new AtomicInteger();

    EvictionTurn(Fates fates, Verdict verdict, Absences absences) {
        this.fates = fates;
        this.verdict = verdict;
        this.absences = absences;
        this.judge = fates.judge;
        this.tally = fates.tally;
    }

    /** Without dbops, an eviction runs two servers on a Deployment's volume, which no database survives. */
    void take(Turn turn) {
        if (judge.subject() == Subject.PG_ALONE) {
            absences.between(() -> evict(turn));
        } else {
            evict(turn);
        }
    }

    private void evict(Turn turn) {
        Random random = new Random(turn.seed());
        judge.lab().kubectl("annotate", judge.subject().workload(), "dbops.dev/drain=auto");
        List<String> victims = victims(turn.fate(), random);
        Move move = Move.unjudged(Verb.EVICT, tally.nextSerial(), victims.toArray(String[]::new));
        Map<String, String> before = judge.uids();
        Optional<Blow> blow = Optional.empty();
        if (turn.fate().blow() && !judge.subject().managed()) {
            blow = fates.strikeNow(turn.fate()); // with no switchover, there may be no later moment
        }
        List<CompletableFuture<Admission>> evictions = victims.stream()
                .map(pod -> Background.supply(new Evictor(judge, pod, before.get(pod), this::onDelay)::evict))
                .toList();
        if (turn.fate() != Fate.LEFT_ALONE && judge.subject().managed()) {
            blow = interfere(turn.fate(), random, evictions.get(0));
        }
        List<Admission> admissions =
                evictions.stream().map(CompletableFuture::join).toList();
        blow.ifPresent(each -> fates.outlast(each, turn.fate(), move.id()));
        List<OperationStatus> ended = started.stream()
                .map(id -> fates.countFollowUp(
                        new Move(id, judge.subject().managed() ? Verb.SWITCHOVER : Verb.RESTART, List.of(), () -> {}),
                        fates.runs.awaitEnd(id)))
                .toList();
        tally.operation(
                Verb.EVICT,
                judge.subject(),
                Phase.SUCCEED.toString(),
                move + " on " + judge.variant() + ", after " + delays + " answers of 429");
        tally.check(
                "not evicted",
                move.id(),
                () -> Shell.eventually(() -> assertThat(judge.uids().values())
                        .doesNotContainAnyElementsOf(
                                victims.stream().map(before::get).toList())));
        verdict.heals(move);
        for (Admission admission : admissions) {
            if (unchecked(admission)) {
                tally.count("evictions while dbops was away", move.id() + " " + admission.pod());
                fates.faults.add(new Window(admission.looked(), Instant.now()));
            } else if (judge.subject().managed()
                    && blow.isEmpty()
                    && admissions.stream().noneMatch(this::unchecked)) {
                judge(move, admission, ended);
            }
        }
    }

    private boolean unchecked(Admission admission) {
        return absences.overlap(admission.looked(), admission.answered());
    }

    /** A MySQL group would not survive a blow to its primary while a replica is leaving. */
    private List<String> victims(Fate fate, Random random) {
        String primary = judge.awaitHealthy();
        List<String> replicas = judge.othersThan(primary);
        return replicas.isEmpty() || random.nextInt(3) == 0 || (fate.blow() && judge.subject() == Subject.MYSQL)
                ? List.of(primary)
                : List.of(primary, replicas.get(random.nextInt(replicas.size())));
    }

    private void onDelay(String answer) {
        delays.incrementAndGet();
        OPERATION.matcher(answer).results().map(found -> found.group(1)).forEach(id -> {
            fates.runs.adopt(id);
            started.add(id);
        });
    }

    private Optional<Blow> interfere(Fate fate, Random random, CompletableFuture<Admission> ofPrimary) {
        while (started.isEmpty()) {
            if (ofPrimary.isDone()) {
                return Optional.empty();
            }
            Shell.pause(Duration.ofMillis(100));
        }
        String id = started.iterator().next();
        fates.runs.await(id, status -> !status.steps().isEmpty());
        Shell.pause(Duration.ofMillis(random.nextInt(1000)));
        if (fate.blow()) {
            return fates.strikeNow(fate);
        }
        fates.interfere(id, fate, random);
        return Optional.empty();
    }

    /** A quick switchover may have come and gone between the look and the answer. */
    private void judge(Move move, Admission admission, List<OperationStatus> switchovers) {
        boolean justMoved = switchovers.stream()
                .anyMatch(each ->
                        each.phase() == Phase.SUCCEED && each.finishedAt().isAfter(admission.looked()));
        if (admission.led() && !justMoved) {
            tally.violation(
                    "primary evicted",
                    move.id(),
                    admission.pod() + " was let go as the primary, after " + switchovers.size() + " switchovers");
        }
        tally.check(
                "two down at once",
                move.id(),
                () -> assertThat(admission.pods().stream()
                                .filter(pod -> !Pods.name(pod).equals(admission.pod())
                                        && Pods.running(pod, judge.subject().database.container))
                                .map(Pods::name))
                        .as("the other members that ran when %s was let go", admission.pod())
                        .hasSize(judge.replicas() - 1));
    }
}
