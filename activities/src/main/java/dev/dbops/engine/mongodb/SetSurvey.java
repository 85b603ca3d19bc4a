package dev.dbops.engine.mongodb;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Survey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What would stop a replica set's writes, now or while a member is away, what a stop would lose, and who would take its primary back. */
record SetSurvey(ReplicaSet set) {
    Survey survey(Map<String, String> unsaved) {
        List<Hazard> hazards = new ArrayList<>();
        set.primary().ifPresent(primary -> hazards.addAll(blocks(primary)));
        takeover().ifPresent(hazards::add);
        staleMajority().ifPresent(hazards::add);
        Map<String, String> withData = new TreeMap<>(unsaved);
        withData.keySet().removeIf(pod -> set.seatOf(pod).filter(Seat::arbiter).isPresent());
        return new Survey(withData, hazards, quorum().orElse(null), stall().orElse(null), null);
    }

    private List<Hazard> blocks(Node primary) {
        Node.Writes writes = requireNonNull(primary.writes());
        List<Hazard> blocks = new ArrayList<>();
        if (writes.locked()) {
            blocks.add(HazardCode.BLOCKS_WRITES.of(
                    primary.pod() + " is held by fsyncLock",
                    "let the backup that took it end, or run db.fsyncUnlock()"));
        }
        if (writes.usersBlocked()) {
            blocks.add(HazardCode.BLOCKS_WRITES.of("setUserWriteBlockMode is on", "turn it off"));
        }
        if (countedConcern().filter(count -> count > withData().count()).isPresent()) {
            blocks.add(HazardCode.BLOCKS_WRITES.of(
                    "the default write concern, w: " + writes.concern() + ", asks for more members than the set has",
                    "lower it with setDefaultRWConcern"));
        }
        return blocks;
    }

    /**
     * After a stop, whichever majority is up first elects a primary, and a member that comes later rolls back what that one lacks.
     * An arbiter votes for anyone, so with it a single stale member is enough.
     */
    private Optional<Hazard> staleMajority() {
        Optional<String> ahead = set.primary()
                .or(() -> set.nodes().stream()
                        .filter(node -> node.state() == State.SECONDARY && node.uncommitted())
                        .filter(node -> set.seats().stream().noneMatch(seat -> seat.state() == State.PRIMARY))
                        .findFirst())
                .map(Node::pod);
        List<Seat> lacking = set.voters().stream()
                .filter(seat -> seat.arbiter()
                        || !seat.state().serves()
                        || !Lag.Unit.SECONDS.of(seat.lagSeconds()).caughtUp())
                .toList();
        Optional<Seat> stale = lacking.stream().filter(Seat::electable).findFirst();
        if (ahead.isEmpty() || stale.isEmpty() || lacking.size() < set.majority()) {
            return Optional.empty();
        }
        String name = set.nameOf(stale.get());
        return Optional.of(HazardCode.DATA_LOSS.of(
                name + (stale.get().state().serves() ? " lags" : " is not replicating") + ", and at the next start "
                        + Names.list(lacking.stream().map(set::nameOf).toList()) + " could elect it before "
                        + ahead.get()
                        + " is back, which would roll back the writes that only " + ahead.get() + " has",
                "wait until dbops describe shows " + name + " healthy"));
    }

    /** A secondary that outranks the rest is the only candidate, so it has nothing to take back. */
    private Optional<Hazard> takeover() {
        double best = set.seats().stream()
                .filter(seat -> seat.state() == State.SECONDARY)
                .mapToDouble(Seat::priority)
                .max()
                .orElse(0);
        return set.seats().stream()
                .filter(seat -> best > 0 && seat.priority() > best)
                .max(Comparator.comparingDouble(Seat::priority))
                .map(
                        seat -> HazardCode.PRIMARY_RETURNS.of(
                                set.nameOf(seat) + " has the highest priority, " + seat.rank()
                                        + ", so it takes the primary back within about a minute of being caught up, in an election of its own",
                                "give the members the same priority with rs.reconfig(), if the primary is to stay where it is put"));
    }

    /** In pods of this component: those that do not count towards the concern are added, and members elsewhere taken off. */
    private Optional<Survey.WriteQuorum> quorum() {
        Optional<Integer> counted = countedConcern().filter(count -> count > 1);
        if (counted.isPresent()) {
            return Optional.of(new Survey.WriteQuorum(
                    inPods(counted.get(), seat -> !seat.arbiter()), "the default write concern, w: " + counted.get()));
        }
        boolean arbiter = set.seats().stream().anyMatch(Seat::arbiter);
        return Optional.of(new Survey.WriteQuorum(
                        inPods(writeMajority(), SetSurvey::acknowledges),
                        "its arbiter, which stores nothing: writes with w: majority stall, and others go on",
                        true))
                .filter(quorum -> arbiter && set.primary().isPresent());
    }

    private Optional<String> stall() {
        long acknowledging = set.seats().stream()
                .filter(seat -> acknowledges(seat) && seat.state().serves())
                .count();
        return concern()
                .filter(concern -> concern.equals("majority") && acknowledging < writeMajority())
                .map(concern -> "writes wait for " + writeMajority()
                        + " members with data, by the default write concern, and " + acknowledging + " are up");
    }

    private int inPods(int needed, Predicate<Seat> counts) {
        long elsewhere = set.seats().stream()
                .filter(seat -> counts.test(seat) && set.podOf(seat).isEmpty())
                .count();
        long idle = set.seats().stream()
                .filter(seat -> !counts.test(seat) && set.podOf(seat).isPresent())
                .count();
        return (int) (needed - elsewhere + idle);
    }

    private int writeMajority() {
        return (int) Math.min(
                set.majority(),
                set.seats().stream().filter(SetSurvey::acknowledges).count());
    }

    private static boolean acknowledges(Seat seat) {
        return seat.voting() && !seat.arbiter();
    }

    private Stream<Seat> withData() {
        return set.seats().stream().filter(seat -> !seat.arbiter());
    }

    private Optional<String> concern() {
        return set.primary().map(Node::writes).map(Node.Writes::concern);
    }

    private Optional<Integer> countedConcern() {
        return concern().filter(concern -> concern.matches("\\d{1,2}")).map(Integer::parseInt);
    }
}
