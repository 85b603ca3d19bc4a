package dev.dbops.engine.postgres.migration;

import dev.dbops.cluster.Quantities;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Two paired clusters as just read: the one that has the clients according to the record, and the one that follows it. */
record Pair(PairingStore store, PairingRecord record, Side live, Side standby) {
    static Pair read(PairingStore store, PairingRecord record) {
        return new Pair(
                store,
                record,
                Side.read(store.clusters(), store.ref(record.live()), record.id()),
                Side.read(store.clusters(), store.ref(record.standby()), record.id()));
    }

    Pair readAgain() {
        return read(store, store.require(record.id()));
    }

    Pair with(PairingRecord next) {
        return new Pair(store, next, live, standby);
    }

    List<String> databases() {
        return record.databases();
    }

    List<Side> sides() {
        return List.of(live, standby);
    }

    /** Changes the record, unless another operation has taken the two clusters over. */
    Pair update(UnaryOperator<PairingRecord> change) {
        return with(store.update(record.id(), stored -> {
            if (!stored.owner().equals(record.owner())) {
                throw new PermanentFailure(stored.owner().id() + " has taken over the migration");
            }
            return change.apply(stored);
        }));
    }

    Pair requireIntact() {
        damage().ifPresent(why -> {
            throw new PermanentFailure(why
                    + Failures.NEXT
                    + (record.neverCutOver()
                            ? "run the migration again"
                            : "run dbops migrate " + live.name() + " --finish"));
        });
        return this;
    }

    /** Returns why the standby can never catch up again, or empty if it can. */
    Optional<String> damage() {
        Optional<String> found =
                sides().stream().flatMap(side -> damage(record, side).stream()).findFirst();
        if (found.isPresent() || record.status().cuttingOver()) {
            return found;
        } else if (!standby.fenced()) {
            return Optional.of("someone has lifted the fence on " + standby.name());
        }
        return record.status().stage() == PairingRecord.Stage.LOADING
                ? Optional.empty()
                : databases().stream()
                        .filter(database -> live.state().slots().stream()
                                        .noneMatch(slot -> slot.database().equals(database))
                                || standby.state().subscriptions().stream()
                                        .noneMatch(subscription ->
                                                subscription.database().equals(database)))
                        .map(database -> "the replication slot or the subscription of the database " + database
                                + " has been dropped")
                        .findFirst();
    }

    /** After a failover the publisher has no slot, and the subscriber may lack changes that it has confirmed. */
    static Optional<String> damage(PairingRecord record, Side side) {
        PairingRecord.Origin origin = record.origin(side.name());
        Side.State state = side.state();
        if (!state.system().equals(origin.system())) {
            return Optional.of(side.name() + " holds another database now: its system identifier has changed");
        } else if (state.timeline() != origin.timeline()) {
            return Optional.of(side.name() + " has failed over or switched over, to "
                    + side.primary().name() + ", which logical replication does not survive");
        } else if (state.gaveUpAtKib() > 0) {
            return Optional.of("the replication kept " + Quantities.formatBytes(state.gaveUpAtKib() * 1024)
                    + " of WAL on " + side.primary().name()
                    + ", more than --max-wal or the room left on its volume, so its slots were dropped");
        }
        return state.slots().stream()
                .filter(Side.Slot::lost)
                .findFirst()
                .map(slot ->
                        side.name() + " has removed WAL that the replication needs, because of max_slot_wal_keep_size");
    }

    static long lag(Side live) {
        return live.state().slots().stream().mapToLong(Side.Slot::lag).max().orElse(0);
    }

    static long keptWal(Side live) {
        return live.state().slots().stream().mapToLong(Side.Slot::kept).max().orElse(0);
    }
}
