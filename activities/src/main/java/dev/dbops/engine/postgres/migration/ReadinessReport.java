package dev.dbops.engine.postgres.migration;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Quantities;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.migrate.Migration;
import dev.dbops.migrate.MigrationActivities;
import dev.dbops.migrate.Pairing;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.Poolers;
import dev.dbops.pooler.CutOverHold;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what a request to migrate would do, and what stands in its way. It changes nothing. */
record ReadinessReport(Migration migration, PairingWatch watch) {
    /** Stands in for the id of a pairing that does not exist yet. */
    static final String NONE = "check";

    static Pairing describe(PairingWatch watch, PairingRecord record) {
        PairingStore store = watch.store();
        List<Optional<Side>> sides = Parallel.map(
                List.of(record.live(), record.standby()),
                name -> Side.readIfAnswers(store.clusters(), store.ref(name), record.id()));
        Optional<Side> publisher =
                sides.get(0).filter(side -> !side.state().slots().isEmpty());
        return new Pairing(
                record.id(),
                record.live(),
                record.standby(),
                record.neverCutOver(),
                publisher.map(Pair::lag).orElse(null),
                publisher.map(Pair::keptWal).orElse(null),
                record.status().until(),
                watch.runningOwner(record).orElse(null),
                problem(watch, record, sides).orElse(null));
    }

    private static Optional<String> problem(PairingWatch watch, PairingRecord record, List<Optional<Side>> sides) {
        PairingStore store = watch.store();
        if (record.status().cuttingOver()) {
            return Optional.of("a cut-over is under way, or is being recovered from");
        } else if (sides.contains(Optional.<Side>empty())) {
            return watch.damage(record, sides.get(0), sides.get(1))
                    .or(() -> Optional.of((sides.get(0).isEmpty() ? record.live() : record.standby())
                            + " has no primary that answers"));
        }
        Pair pair =
                new Pair(store, record, sides.get(0).orElseThrow(), sides.get(1).orElseThrow());
        List<String> problems = new ArrayList<>(pair.damage().stream().toList());
        if (pair.live().fenced()) {
            problems.add(record.live() + " is fenced too");
        }
        problems.addAll(misdirected(store, record));
        pair.standby().state().subscriptions().stream()
                .filter(each -> each.worker() == null)
                .forEach(each ->
                        problems.add("the apply worker of " + each.database() + " is not running (see the log of "
                                + pair.standby().primary().name() + ")"));
        return problems.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", problems));
    }

    /** Describes the Services that someone has pointed at the fenced side. */
    static List<String> misdirected(PairingStore store, PairingRecord record) {
        return record.terms().services().stream()
                .filter(move -> Lookup.find(store.clusters().api().services(), store.namespace(), move.name())
                        .filter(service -> move.pointsAt(service, record.standby()))
                        .isPresent())
                .map(move -> "the Service " + move.name() + " has been pointed at " + record.standby()
                        + ", which is fenced, so give it " + move.describe(record.live()))
                .toList();
    }

    MigrationActivities.Readiness make(boolean sourceOnly) {
        PairingStore store = watch.store();
        Clusters clusters = store.clusters();
        Optional<PairingRecord> paired = store.involving(migration.from().name())
                .or(() -> store.involving(migration.to().name()));
        if (paired.isPresent()) {
            return ofPair(paired.get(), sourceOnly);
        }
        ReadinessCheck check = new ReadinessCheck(migration, Side.read(clusters, migration.from(), NONE));
        if (sourceOnly) {
            check.ofSourceAlone();
        } else if (!clusters.exists(migration.to())) {
            throw new Refusal("there is no cluster " + migration.to().name() + " in namespace " + store.namespace()
                    + "; deploy it, or give --image to have dbops create it");
        } else {
            check.into(Side.read(clusters, migration.to(), NONE));
        }
        Poolers poolers = Poolers.of(check.from.live(), check.from.managed());
        check.ofPoolers(new CutOverHold(poolers, check.from.snapshot()));
        if (check.from.managed().components().size() > check.from.components().size() && poolers.wanted()) {
            check.findings.note(
                    "pooler-stays",
                    "PgBouncer stays a part of " + check.from.name()
                            + ", so keep it when you stop or delete that cluster");
        }
        return report(
                check,
                null,
                check.source.databaseNames(),
                requireNonNullElse(migration.keepFor(), LiveMigrationActivities.KEEP_FOR));
    }

    private MigrationActivities.Readiness ofPair(PairingRecord record, boolean createsTarget) {
        PairingStore store = watch.store();
        Optional<String> owner = watch.runningOwner(record);
        String finish = "'dbops migrate " + record.live() + " --finish'";
        if (owner.isPresent()) {
            throw new Refusal(owner.get() + " is working on the migration of " + record.live() + " to "
                    + record.standby() + "; wait for it, or cancel it");
        } else if (record.neverCutOver() || record.status().cuttingOver()) {
            throw new Refusal("dbops is still cleaning up after "
                    + record.owner().id() + "; try again in a minute, or run " + finish);
        } else if (store.same(record.live(), migration.to().name())
                && store.same(record.standby(), migration.from().name())) {
            throw new Refusal("the clients are already on " + record.live() + "; 'dbops migrate " + record.live()
                    + " --to " + record.standby() + "' moves them back, and " + finish + " ends the way back");
        } else if (createsTarget
                || !store.same(record.live(), migration.from().name())
                || !store.same(record.standby(), migration.to().name())) {
            throw new Refusal(record.live() + " is still paired with " + record.standby()
                    + " by an earlier migration; end that with " + finish);
        }
        Pair pair = Pair.read(store, record);
        ReadinessCheck check = new ReadinessCheck(migration, pair.live());
        check.ofPair(pair);
        check.ofHealth(pair.standby());
        pair.standby().state().subscriptions().stream()
                .filter(each -> each.worker() == null && each.errors() > 0)
                .forEach(each -> check.findings.mend(
                        "the apply worker of " + each.database() + " on " + record.standby()
                                + " has failed, and is not running",
                        "read why in "
                                + PodLogs.command(
                                        pair.standby().primary().pod(),
                                        pair.standby().primary().container())));
        check.ofPoolers(new CutOverHold(
                Settlement.poolers(pair.sides(), record), pair.live().snapshot()));
        return report(
                check,
                record.id(),
                record.databases(),
                requireNonNullElse(migration.keepFor(), record.terms().keepFor()));
    }

    private MigrationActivities.Readiness report(
            ReadinessCheck check, @Nullable String pairing, List<String> databases, Duration keepFor) {
        Findings findings = check.findings;
        findings.note(
                "frozen",
                "changes of schema are refused on both sides until the migration is cancelled or finished, and a switchover or failover of either side ends it");
        findings.note(
                "way-back",
                "'dbops undo' moves the clients back for " + Durations.format(keepFor)
                        + " after the cut-over, or until the replication keeps "
                        + (migration.maxWal() == null
                                ? "more WAL than there is room left"
                                : Quantities.formatBytes(migration.maxWal()) + " of WAL")
                        + "; " + check.from.name() + " is never deleted");
        return new MigrationActivities.Readiness(
                check.from.snapshot().component().name(),
                pairing,
                databases,
                check.services().stream().map(ServiceMove::name).toList(),
                findings.hazards,
                findings.notes);
    }
}
