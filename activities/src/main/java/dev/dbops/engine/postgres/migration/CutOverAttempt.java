package dev.dbops.engine.postgres.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.HazardCode;
import dev.dbops.engine.Probes;
import dev.dbops.migrate.Migration;
import dev.dbops.pooler.CutOverHold;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** One attempt to move the clients. Opening the standby is its last change, and until then {@link Settlement} can take everything back. */
final class CutOverAttempt {
    /** How long after the start of the pause the standby must be open. The rest of the hold is for going back. */
    private static final Duration TIME_TO_OPEN = CutOverHold.LIMIT.minusSeconds(10);

    private static final Duration TIME_TO_LAPSE = Duration.ofSeconds(3);
    private static final Duration LONGEST = Duration.ofMinutes(4);
    private static final String END_WRITES = Sql.file("end-writes");
    private static final String LAST_CHANGES = Sql.file("last-changes");
    private static final String DRAIN = Sql.file("drain");
    private static final String AWAIT_STANDBYS = Sql.file("await-standbys");

    private final Pair pair;
    private final Migration migration;
    private final CutOverHold hold;
    private final Globals copied;
    private final String token = Fence.newToken();
    private final Stopwatch clock = Stopwatch.createUnstarted();

    private CutOverAttempt(Pair pair, Migration migration, CutOverHold hold, Globals copied) {
        this.pair = pair;
        this.migration = migration;
        this.hold = hold;
        this.copied = copied;
    }

    /** Does all that takes time before any client is held, and then makes the attempt. */
    static PauseResult make(Pair seen, Migration migration) {
        seen.requireIntact();
        Schema.requireEqual(seen, migration);
        ReadinessCheck check = new ReadinessCheck(migration, seen.live());
        Facts standby = check.ofPair(seen);
        CutOverHold hold = new CutOverHold(
                Settlement.poolers(seen.sides(), seen.record()), seen.live().snapshot());
        check.ofRoutes(hold);
        check.findings.requireNone(migration.accepted());
        Pair pair = GlobalsCopy.apply(seen, check.source, standby);
        CutOverAttempt attempt = new CutOverAttempt(pair, migration, hold, check.source.globals());
        Optional<String> obstacle = attempt.unheld(hold.problems())
                .or(pair.standby()::memberProblem)
                .or(() ->
                        Optional.of(pair.standby().name() + " lags").filter(any -> !new Replication(pair).caughtUp()));
        if (obstacle.isPresent()) {
            return new PauseResult(null, List.of(), obstacle.get());
        }
        pair.update(record -> record.cuttingOver(true));
        return attempt.seeThrough();
    }

    /** On another thread, nothing notices a termination, so an attempt that has begun still ends with one side open and no client held. */
    private PauseResult seeThrough() {
        CompletableFuture<PauseResult> result =
                CompletableFuture.supplyAsync(this::holdAndMove, task -> new Thread(task, "dbops-cut-over").start());
        Heartbeat.beat("cutting over");
        try {
            return Heartbeat.await(result, LONGEST);
        } catch (TimeoutException late) {
            throw new IllegalStateException("the cut-over did not end within " + Durations.format(LONGEST));
        }
    }

    private PauseResult holdAndMove() {
        clock.start();
        Optional<String> obstacle = unheld(hold.pause());
        if (obstacle.isPresent()) {
            PauseResult held = hold.release().postponedBecause(obstacle.get());
            pair.update(record -> record.cuttingOver(false));
            return held;
        }
        try {
            move();
        } catch (RuntimeException failure) {
            return goBack(failure);
        }
        return hold.release();
    }

    private void move() {
        Side from = pair.live();
        Side to = pair.standby();
        String ticket = requireNonNull(to.state().fence());
        List<String> lastChanges = step("ending the writes", () -> fence(from));
        step("draining the last changes", () -> drain(to, ticket, lastChanges));
        for (ServiceMove service : pair.record().terms().services()) {
            left();
            service.pointAt(pair.store().clusters().api(), to.ref());
        }
        awaitRoutes(to);
        step(
                "making the fence firm",
                () -> from.primary()
                        .sh(
                                Sql.run("postgres", Sql.timeout(left()) + AWAIT_STANDBYS)
                                        + Fence.swap(Fence.provisional(token), token),
                                left()));
        step("opening " + to.name(), () -> to.primary().sh(Fence.swap(ticket, null), left()));
    }

    /** Returns each database's marker and sequences. */
    private List<String> fence(Side from) {
        String limit = Sql.timeout(left());
        String lastChanges =
                limit + Sql.with("leave_unlogged", migration.accepts(HazardCode.NOT_REPLICATED)) + LAST_CHANGES;
        List<String> lines = from.primary()
                .sh(
                        Fence.raiseFor(token, left().plus(TIME_TO_LAPSE))
                                + Sql.run("postgres", limit + END_WRITES + Globals.QUERY)
                                + Sql.runInEach(pair.databases(), database -> lastChanges),
                        left())
                .lines()
                .toList();
        if (!from.primary().parse(lines.get(0), Globals.class).equals(copied)) {
            throw new IllegalStateException("a role or a database has just been changed");
        }
        return lines.subList(1, lines.size());
    }

    /** The slots are created before the first write, so that the way back misses none. */
    private String drain(Side to, String ticket, List<String> lastChanges) {
        String limit = Sql.timeout(left());
        List<String> databases = pair.databases();
        return to.primary()
                .sh(
                        Sql.runInEach(
                                        databases,
                                        database -> limit
                                                + Sql.with("expected", ticket)
                                                + Sql.with("last", lastChanges.get(databases.indexOf(database)))
                                                + DRAIN)
                                + Sql.runInEach(
                                        databases,
                                        database -> limit + "select from pg_create_logical_replication_slot("
                                                + Sql.literal(pair.record().slot(database)) + ", 'pgoutput');")
                                + Sql.run("postgres", limit + AWAIT_STANDBYS),
                        left());
    }

    private void awaitRoutes(Side to) {
        if (hold.holdsAny()
                && hold.routesOtherThan(pair.record().terms().services().stream()
                                .map(ServiceMove::name)
                                .toList())
                        .isEmpty()) {
            hold.awaitRoutes(to.snapshot(), left()).ifPresent(pending -> {
                throw new IllegalStateException(pending.reason());
            });
            return;
        }
        Settlement.awaitServices(pair, pair.live(), to, left());
    }

    /** The failed step may have taken effect, so what is open decides where the clients go. */
    private PauseResult goBack(RuntimeException failure) {
        Side live = new Settlement(pair.store(), pair.record().id()).restoreOneWriter();
        hold.awaitRoutes(live.snapshot(), Duration.ofSeconds(5)).ifPresent(pending -> hold.warn(pending.reason()));
        PauseResult held = hold.release();
        if (live.name().equals(pair.standby().name())) {
            return held;
        }
        Probes.ifResponds(() -> new Settlement(pair.store(), pair.record().id()).settle(false));
        return held.postponedBecause(Faults.describe(failure));
    }

    private Optional<String> unheld(List<String> problems) {
        if (migration.accepts(HazardCode.CLIENTS_NOT_HELD) && !migration.poolerHoldRequired()) {
            problems.forEach(problem -> hold.warn(PauseResult.notHeld(problem)));
            return Optional.empty();
        }
        return problems.stream().findFirst().map(problem -> "PgBouncer cannot be paused: " + problem);
    }

    private <T> T step(String name, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            throw new IllegalStateException(name + " failed: " + Faults.describe(failure));
        }
    }

    /** Throws once the time is up, so that a worker which was frozen does not go on. */
    private Duration left() {
        Duration left = TIME_TO_OPEN.minus(clock.elapsed());
        if (left.isNegative()) {
            throw new IllegalStateException("it took longer than " + Durations.format(TIME_TO_OPEN));
        }
        return left;
    }
}
