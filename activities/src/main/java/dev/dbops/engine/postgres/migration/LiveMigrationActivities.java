package dev.dbops.engine.postgres.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Faults;
import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Digests;
import dev.dbops.migrate.Migration;
import dev.dbops.migrate.MigrationActivities;
import dev.dbops.migrate.Pairing;
import dev.dbops.platform.Clusters;
import dev.dbops.time.Times;
import dev.dbops.watch.AutoStart;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The activities of a migration. Each reads the pairing's record and both clusters afresh, so that any worker can take over. */
public record LiveMigrationActivities(Clusters clusters, Supplier<AutoStart> autoStart) implements MigrationActivities {
    static final Duration KEEP_FOR = Duration.ofHours(24);

    /** How long the readiness check waits for a cluster that does not answer. */
    private static final Duration BRIEFLY = Duration.ofSeconds(10);

    @Override
    public MigrationActivities.Readiness check(Migration migration, boolean sourceOnly) {
        try {
            return Retries.upTo(
                    BRIEFLY,
                    () -> new ReadinessReport(migration, watch(migration.from().namespace())).make(sourceOnly));
        } catch (PermanentFailure unanswered) {
            throw new Refusal("cannot check the migration: " + unanswered.getMessage());
        }
    }

    @Override
    public String carrySettings(Migration migration) {
        Set<String> carried = new TreeSet<>();
        return Retries.upTo(migration.memberTimeout(), () -> {
            new SettingsCarry(
                            Side.read(clusters, migration.from(), ReadinessReport.NONE),
                            Side.read(clusters, migration.to(), ReadinessReport.NONE))
                    .advance(carried);
            return Names.list(carried);
        });
    }

    @Override
    public Prepared prepare(Migration migration) {
        PairingStore store = store(migration);
        String id = Digests.sha256(PairingWatch.self().runId()).substring(0, 8);
        return Retries.upTo(migration.memberTimeout(), () -> {
            Side from = Side.read(clusters, migration.from(), id);
            Side to = Side.read(clusters, migration.to(), id);
            ReadinessCheck check = new ReadinessCheck(migration, from);
            if (store.find(id).isEmpty()) {
                Facts target = check.into(to);
                check.findings.requireNone(migration.accepted());
                store.create(new PairingRecord(
                        id,
                        origin(from, check.source),
                        origin(to, target),
                        check.source.databaseNames(),
                        new PairingRecord.Terms(
                                check.services(),
                                requireNonNullElse(migration.keepFor(), KEEP_FOR),
                                migration.maxWal()),
                        PairingWatch.self(),
                        new PairingRecord.Status(PairingRecord.Stage.LOADING, from.name(), false, null),
                        new PairingRecord.Contents(List.of(), Map.of())));
            }
            PairingRecord record = store.require(id);
            store.requireAlone(record);
            watch(store.namespace()).ensureRunning(id);
            new Preparation(new Pair(store, record, from, to), migration.memberTimeout()).run(check.source);
            return new Prepared(
                    id,
                    record.terms().services().stream()
                            .map(move -> ServiceChecks.carryIntoGit(move, to.name()))
                            .toList());
        });
    }

    @Override
    public void resume(Migration migration, String pairing) {
        PairingStore store = store(migration);
        Retries.upTo(migration.memberTimeout(), () -> {
            Pair pair = Pair.read(store, watch(store.namespace()).claim(pairing));
            if (!store.same(pair.live().name(), migration.from().name())
                    || pair.record().status().cuttingOver()) {
                throw new Refusal("another operation has just moved the clients");
            }
            watch(store.namespace()).ensureRunning(pairing);
            ReadinessCheck check = new ReadinessCheck(migration, pair.live());
            check.ofPair(pair);
            check.findings.requireNone(migration.accepted());
            PairingRecord.Terms before = pair.record().terms();
            PairingRecord record = pair.update(stored -> stored.with(new PairingRecord.Terms(
                            check.services(),
                            requireNonNullElse(migration.keepFor(), before.keepFor()),
                            migration.maxWal() == null ? before.maxWal() : migration.maxWal())))
                    .record();
            pair.sides().forEach(side -> Replication.guardWal(record, side));
            return record;
        });
    }

    @Override
    public String copySchema(Migration migration) {
        return withPair(migration, pair -> {
            String summary = new InitialCopy(pair, migration.memberTimeout()).schema();
            Schema.requireEqualColumns(pair, migration);
            return summary;
        });
    }

    @Override
    public String copyRows(Migration migration) {
        return withPair(migration, pair -> new InitialCopy(pair, migration.memberTimeout()).rows());
    }

    @Override
    public String catchUp(Migration migration) {
        return withPair(migration, pair -> {
            try {
                new Replication(pair).catchUp(migration.memberTimeout());
            } catch (PermanentFailure failure) {
                Schema.requireEqual(pair.readAgain().requireIntact(), migration); // the likeliest cause, if it is one
                throw failure;
            }
            return "a change arrives within two seconds";
        });
    }

    @Override
    public Report verify(Migration migration, boolean keylessOnly) {
        return withPair(migration, pair -> new Verification(pair, migration, keylessOnly).run());
    }

    @Override
    public String warmUp(Migration migration, boolean analyze) {
        return withPair(migration, pair -> new WarmUp(pair, migration.memberTimeout()).run(analyze));
    }

    @Override
    public PauseResult cutOver(Scope scope, Migration migration) {
        PairingStore store = store(migration);
        return Retries.upTo(migration.memberTimeout(), () -> {
            Pair pair = settlement(migration).settle(true);
            return store.same(pair.live().name(), migration.to().name())
                    ? new PauseResult(
                            null,
                            List.of(
                                    "the cut-over was interrupted, so clients may have had errors; it had already opened "
                                            + pair.live().name()),
                            null)
                    : CutOverAttempt.make(pair, migration);
        });
    }

    @Override
    public String confirmCutOver(Migration migration) {
        PairingStore store = store(migration);
        return Retries.upTo(migration.memberTimeout(), () -> {
            Pair pair = settlement(migration).settle(false).requireIntact();
            if (!store.same(pair.live().name(), migration.to().name())
                    || pair.live().fenced()) {
                throw new PermanentFailure(migration.to().name() + " was opened, but takes no writes now");
            }
            new Replication(pair).catchUp(migration.memberTimeout());
            Settlement.awaitServices(pair, pair.standby(), pair.live(), BRIEFLY);
            Settlement.evict(pair.standby());
            pair.live().memberProblem().ifPresent(problem -> {
                throw new IllegalStateException(problem);
            });
            return pair.live().primary().name() + " takes the writes; "
                    + pair.standby().name() + " is fenced, and follows it until "
                    + Times.format(requireNonNull(pair.record().status().until()));
        });
    }

    @Override
    public List<String> abandon(Migration migration) {
        PairingStore store = store(migration);
        Optional<String> id = watch(store.namespace()).owned(migration.from()).map(PairingRecord::id);
        return id.isEmpty()
                ? List.of()
                : Retries.upTo(migration.memberTimeout(), () -> {
                    if (store.find(id.get()).isEmpty()) {
                        return List.<String>of();
                    }
                    PairingRecord record = new Settlement(store, id.get()).beforeCleanup();
                    if (record.neverCutOver()) {
                        return new Cleanup(store, record, migration.memberTimeout())
                                .run()
                                .warnings();
                    }
                    Stream.of(record.live(), record.standby())
                            .flatMap(name -> Side.readIfAnswers(clusters, store.ref(name), record.id()).stream())
                            .forEach(side -> PodJob.stopAll(side.primary()));
                    return store.same(record.live(), migration.from().name())
                            ? List.<String>of()
                            : List.of("the clients are on " + record.live() + ", and " + record.standby()
                                    + " is fenced; 'dbops describe " + record.live()
                                    + "' shows whether there is a way back");
                });
    }

    @Override
    public String awaitDamage(Migration migration) {
        PairingWatch watch = watch(migration.from().namespace());
        return watch.owned(migration.from()).flatMap(watch::damage).orElseThrow(() -> PairingWatch.notYet(""));
    }

    @Override
    public @Nullable Pairing findPairing(ClusterRef cluster) {
        PairingWatch watch = watch(cluster.namespace());
        return watch.store()
                .involving(cluster.name())
                .map(record -> ReadinessReport.describe(watch, record))
                .orElse(null);
    }

    @Override
    public Report finish(String namespace, String pairing, Duration limit) {
        PairingStore store = new PairingStore(clusters, namespace);
        return Retries.upTo(limit, () -> {
            if (store.find(pairing).isEmpty()) {
                return new Report("the migration has ended", List.of());
            }
            watch(store.namespace()).claim(pairing);
            return new Cleanup(store, new Settlement(store, pairing).beforeCleanup(), limit).run();
        });
    }

    @Override
    public void watch(String namespace, String pairing) {
        PairingWatch watch = watch(namespace);
        Optional<PairingRecord> record = watch.store().find(pairing);
        if (record.isEmpty()) {
            return;
        }
        String seen = record.get().live() + " has the clients";
        try {
            watch.lookAfter(record.get());
        } catch (RuntimeException fault) { // even a lasting fault must not end the watch
            seen = Faults.describe(fault);
        }
        throw PairingWatch.notYet(seen);
    }

    private Settlement settlement(Migration migration) {
        PairingRecord record = watch(migration.from().namespace())
                .owned(migration.from())
                .orElseThrow(() -> new PermanentFailure(
                        "the migration has been ended or taken over by another operation; see 'dbops list'"));
        return new Settlement(store(migration), record.id());
    }

    private <T> T withPair(Migration migration, Function<Pair, T> work) {
        return Retries.upTo(migration.memberTimeout(), () -> {
            Pair pair = settlement(migration).settle(false).requireIntact();
            new Replication(pair).maintain();
            return work.apply(pair);
        });
    }

    private static PairingRecord.Origin origin(Side side, Facts facts) {
        return new PairingRecord.Origin(
                side.name(),
                side.state().system(),
                side.state().timeline(),
                facts.instance().databases().stream().map(Facts.Database::name).toList(),
                facts.globals().roleNames());
    }

    private PairingStore store(Migration migration) {
        return new PairingStore(clusters, migration.from().namespace());
    }

    private PairingWatch watch(String namespace) {
        return new PairingWatch(new PairingStore(clusters, namespace), autoStart.get());
    }
}
