package dev.dbops.engine.postgres.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.engine.Probes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.platform.Poolers;
import dev.dbops.pooler.CutOverHold;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Brings two paired clusters to rest after a cut-over, however far it got: one side is open, the Services lead to it, and the other side
 * follows it. It goes only by what it observes, so anyone may run it at any time.
 */
record Settlement(PairingStore store, String id) {
    private static final String EVICT = Sql.file("evict");
    private static final String IF_FENCED =
            "select to_regrole('dbops_migrate_fence') is not null as fenced \\gset\n\\if :fenced\n%s\\else\n%s\\endif\n";

    /** An observation older than this is not acted on, since another attempt may have begun. */
    private static final Duration FRESH_FOR = Duration.ofSeconds(14);

    /** How long to wait for a side that may be down, while clients are held. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** Returns the poolers of the side that has the clients, and those of the source, which stay where they are. */
    static Poolers poolers(List<Side> liveFirst, PairingRecord record) {
        return liveFirst.stream()
                .filter(side -> side.equals(liveFirst.get(0))
                        || side.name().equals(record.source().name()))
                .map(side -> Poolers.of(side.live(), side.managed()))
                .reduce(Poolers::and)
                .orElseThrow();
    }

    /** Waits until a connection from the client's pod through each Service of the primary arrives at the server. */
    static void awaitServices(Pair pair, Side client, Side server, Duration limit) {
        Stopwatch waited = Stopwatch.createStarted();
        for (ServiceMove move : pair.record().terms().services()) {
            Optional<String> address = Lookup.find(
                            pair.store().clusters().api().services(),
                            server.ref().namespace(),
                            move.name())
                    .map(service -> service.getSpec().getClusterIP())
                    .filter(ip -> move.toPrimary() && !ip.equals("None"));
            String probe = address.map(ip -> new Replication(pair).identify(ip, move.port()))
                    .orElse(null);
            while (probe != null
                    && !client.primary()
                            .sh(probe, Duration.ofSeconds(10))
                            .strip()
                            .equals(server.state().system())) {
                if (waited.elapsed().compareTo(limit) > 0) {
                    throw new IllegalStateException("the Service " + move.name() + " does not lead to "
                            + server.primary().name());
                }
            }
        }
    }

    /**
     * Completes or takes back a cut-over that has begun, and returns the pair as it is then.
     *
     * @param interrupted whether the attempt may have died with the poolers paused
     */
    Pair settle(boolean interrupted) {
        PairingRecord before = store.require(id);
        if (!before.status().cuttingOver()) {
            return Pair.read(store, before);
        }
        Side live = restoreOneWriter();
        PairingRecord record = store.update(id, stored -> stored.liveOn(live.name(), Instant.now()));
        Optional<Side> other = read(record.standby());
        if (interrupted) {
            List<Side> sides = Stream.concat(Stream.of(live), other.stream()).toList();
            CutOverHold.releaseAbandoned(
                    poolers(sides, record),
                    live.snapshot(),
                    sides.stream().map(side -> side.snapshot().state()).toList());
        }
        Pair pair = new Pair(
                store,
                record,
                live,
                other.orElseThrow(() -> new IllegalStateException(record.standby() + " has no primary that answers")));
        evict(pair.standby());
        // The old direction ends before the new one starts, or changes would go round in a circle.
        live.primary()
                .sh(Sql.runInEach(pair.databases(), database -> IF_FENCED.formatted("", Replication.UNSUBSCRIBE)));
        pair.standby().primary().sql("postgres", IF_FENCED.formatted(Replication.DROP_SLOTS, ""));
        if (pair.damage().isEmpty()) {
            new Replication(pair).subscribe();
        }
        if (!record.neverCutOver()) {
            namePoolers(pair);
        }
        return Pair.read(store, pair.update(stored -> stored.cuttingOver(false)).record());
    }

    /** Settles as far as a cleanup needs, which is one open side, even if the other does not answer. Returns the record as it is then. */
    PairingRecord beforeCleanup() {
        PairingRecord record = store.require(id);
        if (!record.status().cuttingOver() || !store.clusters().exists(store.ref(record.live()))) {
            return record;
        }
        Side live = restoreOneWriter();
        Probes.ifResponds(() -> settle(true));
        return store.update(id, stored -> stored.liveOn(live.name(), Instant.now()));
    }

    /** Makes sure that one side is open and that the Services lead to it, and returns that side. */
    Side restoreOneWriter() {
        Stopwatch age = Stopwatch.createStarted();
        PairingRecord record = store.require(id);
        Optional<Side> live = read(record.live());
        Optional<Side> other = readBriefly(record.standby());
        // The record is read again, because both fences mean something else if the clients have been moved meanwhile.
        if (!store.require(id).live().equals(record.live())) {
            throw new IllegalStateException("the clients have just been moved");
        }
        Side open;
        if (live.isPresent() && !live.get().fenced()) {
            open = live.get();
        } else if (other.isPresent() && !other.get().fenced()) {
            open = other.get();
        } else {
            open = reopen(record, live, other);
        }
        pointServicesAt(record, open.name(), age);
        return open;
    }

    private Side reopen(PairingRecord record, Optional<Side> live, Optional<Side> other) {
        other.ifPresent(Fence::renew);
        if (live.isEmpty()) {
            other.ifPresent(any -> pointServicesAt(record, record.live(), Stopwatch.createStarted()));
            throw new IllegalStateException(record.live() + " has no primary that answers");
        } else if (other.isEmpty()
                && !Fence.isProvisional(requireNonNull(live.get().state().fence()))) {
            throw new IllegalStateException(
                    record.standby() + " does not answer and may have taken writes, so " + record.live()
                            + " stays fenced; if the other is lost for good, run DROP ROLE dbops_migrate_fence on it");
        }
        Fence.lift(live.get());
        return live.get().refreshed();
    }

    private void pointServicesAt(PairingRecord record, String cluster, Stopwatch age) {
        for (ServiceMove service : record.terms().services()) {
            if (age.elapsed().compareTo(FRESH_FOR) > 0) {
                throw new IllegalStateException("the servers took too long to answer");
            }
            service.pointAt(store.clusters().api(), store.ref(cluster));
        }
    }

    static void evict(Side fenced) {
        String members = Sql.with("members", "{" + String.join(",", fenced.addresses()) + "}");
        Parallel.map(fenced.servers(), server -> Probes.ifResponds(() -> server.sql("postgres", members + EVICT)));
    }

    /** Lets later operations on the new cluster pause the poolers that are now in front of it. */
    private void namePoolers(Pair pair) {
        Side live = pair.live();
        List<String> named = Poolers.references(live.managed());
        List<String> all = Stream.concat(
                        named.stream(),
                        Poolers.referencesTo(
                                pair.standby().live(), pair.standby().managed())
                                .stream())
                .distinct()
                .toList();
        if (live.name().equals(pair.record().target().name()) && !named.contains("none") && !all.equals(named)) {
            Patch.merge(
                    store.clusters().api().resource(live.snapshot().state().resource()),
                    (object, patch) -> patch.annotate(Poolers.ANNOTATION, String.join(",", all)));
        }
    }

    private Optional<Side> read(String cluster) {
        return Side.readIfAnswers(store.clusters(), store.ref(cluster), id);
    }

    private Optional<Side> readBriefly(String cluster) {
        Duration limit = Heartbeat.runId().isPresent() ? PATIENCE.multipliedBy(3) : PATIENCE;
        return Parallel.mapWithin(limit, List.of(cluster), this::read, slow -> Optional.<Side>empty())
                .get(0);
    }
}
