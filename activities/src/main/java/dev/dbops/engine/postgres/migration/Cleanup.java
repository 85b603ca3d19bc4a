package dev.dbops.engine.postgres.migration;

import com.google.common.base.Stopwatch;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Availability;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.migrate.MigrationActivities;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Ends a pairing. A side that takes writes is left with nothing of the migration's. A fenced side stays fenced, unless it is a copy that
 * never had the clients: that is emptied again, but only while its source is seen to be intact.
 */
record Cleanup(PairingStore store, PairingRecord record, Duration limit) {
    private static final String WIPE = Sql.file("wipe");
    private static final String LOCK_OUT = """
            do $$ declare name text; begin
              for name in select rolname from pg_roles where rolname in ('dbops_migrate', 'dbops_migrate_apply') loop
                execute format('alter role %I nologin', name);
              end loop;
            end $$;
            select count(pg_terminate_backend(pid)) from pg_stat_activity where usename in ('dbops_migrate', 'dbops_migrate_apply');
            """;
    private static final String HAS_SCHEMA =
            "select exists (select from pg_namespace where nspname = 'dbops_migrate' and pg_get_userbyid(nspowner) = current_user);";
    private static final String UNFREEZE = """
            drop event trigger if exists dbops_migrate_start;
            drop event trigger if exists dbops_migrate_drop;
            drop event trigger if exists dbops_migrate_end;
            """;
    private static final String FOR_ROLES = """
            do $$ declare name text; begin
              for name in select rolname from pg_roles where current_setting('dbops.roles')::jsonb ? rolname loop
                execute format(%s, name);
              end loop;
            end $$;
            """;
    private static final Duration TIME_TO_RETURN = Duration.ofSeconds(90);
    private static final List<String> OWN_ROLES = List.of("dbops_migrate", "dbops_migrate_apply");

    MigrationActivities.Report run() {
        List<String> misdirected = ReadinessReport.misdirected(store, record);
        List<String> warnings = new ArrayList<>(misdirected);
        Optional<Side> live = readUnlessGone(record.live()).map(Cleanup::atRest);
        Optional<Side> standby = readStandby().map(this::unsubscribe);
        live.ifPresent(side -> stopReplicating(unsubscribe(side), warnings));
        live.ifPresent(this::removeAllButFence);
        standby = standby.or(() -> awaitStandby().map(this::unsubscribe));
        standby.ifPresent(side -> stopReplicating(side, warnings));
        boolean wipes = record.neverCutOver()
                && live.filter(side -> !side.fenced()).isPresent()
                && standby.filter(Side::fenced).isPresent();
        if (wipes) {
            wipe(standby.get());
        } else {
            standby.ifPresent(this::removeAllButFence);
        }
        if (standby.isEmpty() && store.clusters().exists(store.ref(record.standby()))) {
            warnings.add(
                    record.standby()
                            + " did not answer, so it keeps its fence and its subscriptions, which can no longer log in; delete it, or clean it up by hand");
        }
        store.delete(record.id());
        String state = wipes
                ? " is empty again"
                : standby.map(side -> side.fenced()
                                ? " stays fenced, "
                                        + (misdirected.isEmpty()
                                                ? "and can be deleted"
                                                : "but a Service still leads to it")
                                : " takes writes, since its fence was lifted")
                        .orElse(" was left alone");
        return new MigrationActivities.Report(
                (live.isPresent()
                                ? record.live() + " has nothing left of the migration; "
                                : record.live() + " is gone; ")
                        + record.standby()
                        + state,
                warnings);
    }

    /** The slots on this side keep WAL, so it must be reached as long as it exists. */
    private Optional<Side> readUnlessGone(String cluster) {
        return store.clusters().exists(store.ref(cluster))
                ? Optional.of(Side.read(store.clusters(), store.ref(cluster), record.id()))
                        .filter(this::isSameDatabase)
                : Optional.empty();
    }

    private boolean isSameDatabase(Side side) {
        return side.state().system().equals(record.origin(side.name()).system());
    }

    private Optional<Side> readStandby() {
        return Side.readIfAnswers(store.clusters(), store.ref(record.standby()), record.id())
                .filter(this::isSameDatabase)
                .map(Cleanup::atRest);
    }

    /** The standby may only be restarting or failing over. */
    private Optional<Side> awaitStandby() {
        ClusterRef ref = store.ref(record.standby());
        Stopwatch waited = Stopwatch.createStarted();
        Optional<Side> standby = Optional.empty();
        while (standby.isEmpty()
                && waited.elapsed().compareTo(Durations.shorter(limit, TIME_TO_RETURN)) < 0
                && store.clusters().exists(ref)
                && !store.clusters().find(ref).availability().equals(Availability.stopped())) {
            Heartbeat.beat("waiting for " + ref.name() + " to answer");
            Retries.pause(Duration.ofSeconds(3));
            standby = readStandby();
        }
        return standby;
    }

    /** Waits for any script of an interrupted step, which could otherwise create what has just been removed. */
    private static Side atRest(Side side) {
        side.primary().sh("await_scripts");
        return side.refreshed();
    }

    /** Also keeps an interrupted cut-over from opening this side. */
    private Side unsubscribe(Side side) {
        if (side.fenced()) {
            Fence.renew(side);
        }
        side.primary().sh(Sql.runInEach(databases(side), database -> Replication.UNSUBSCRIBE));
        return side;
    }

    private void stopReplicating(Side side, List<String> warnings) {
        side.primary()
                .sh(Sql.run("postgres", LOCK_OUT) + "stop_jobs\n"
                        + Sql.runInEach(databases(side), database -> "drop publication if exists dbops_migrate;"));
        // A former primary still has the slots that it had.
        side.servers().forEach(server -> server.sh(Sql.run("postgres", Replication.DROP_SLOTS) + "rm -rf \"$work\""));
        if (side.state().timeline() != record.origin(side.name()).timeline()
                && side.servers().size() < side.pods().size()) {
            warnings.add(
                    "a member of " + side.name()
                            + " did not answer; if it is the former primary, drop its slots whose names start with dbops_migrate_ once it is back");
        }
        side.manager()
                .ifPresent(manager -> manager.keepSlots(
                        side.snapshot().state(), side.primary().pod(), record.slots(), false));
    }

    private void removeAllButFence(Side side) {
        if (!side.fenced()) {
            removeSchema(side, databases(side));
        }
        dropRoles(side, side.state().databases(), OWN_ROLES, "drop owned by %I");
    }

    private void removeSchema(Side side, List<String> databases) {
        List<String> found = side.primary()
                .sh(Sql.runInEach(databases, database -> UNFREEZE + HAS_SCHEMA))
                .lines()
                .toList();
        List<String> installed = databases.stream()
                .filter(database -> found.get(databases.indexOf(database)).equals("t"))
                .toList();
        Preparation.setTriggers(side.primary(), installed, false, limit);
        side.primary()
                .sh(Sql.runInEach(
                        installed, database -> "set lock_timeout = '250ms'; drop schema dbops_migrate cascade;"));
    }

    private void wipe(Side copy) {
        PairingRecord.Origin empty = record.target();
        Map<Boolean, List<String>> created = databases(copy).stream()
                .collect(
                        Collectors.partitioningBy(database -> !empty.databases().contains(database)));
        List<String> ours = created.getOrDefault(true, List.of());
        List<String> theirs = created.getOrDefault(false, List.of());
        ours.forEach(database -> copy.primary()
                .sql(
                        "postgres",
                        "select 'dbops_migrate_fence'::regrole; alter database " + Sql.identifier(database)
                                + " is_template false; drop database " + Sql.identifier(database) + " with (force);"));
        copy.primary().sh(Sql.runInEach(theirs, database -> WIPE));
        removeSchema(copy, theirs);
        List<String> left = copy.state().databases().stream()
                .filter(database -> !ours.contains(database))
                .toList();
        dropRoles(copy, left, OWN_ROLES, "drop owned by %I cascade");
        dropRoles(
                copy,
                left,
                record.contents().roles().stream()
                        .filter(role -> !empty.roles().contains(role))
                        .toList(),
                "reassign owned by %1$I to current_user; drop owned by %1$I");
        Fence.lift(copy.refreshed());
    }

    private static void dropRoles(Side side, List<String> databases, List<String> roles, String inEachDatabase) {
        String named = Sql.with("roles", Sql.json(roles));
        side.primary()
                .sh(Sql.runInEach(databases, database -> named + FOR_ROLES.formatted(Sql.literal(inEachDatabase)))
                        + Sql.run("postgres", named + FOR_ROLES.formatted(Sql.literal("drop role %I"))));
    }

    private List<String> databases(Side side) {
        return record.databases().stream()
                .filter(side.state().databases()::contains)
                .toList();
    }
}
