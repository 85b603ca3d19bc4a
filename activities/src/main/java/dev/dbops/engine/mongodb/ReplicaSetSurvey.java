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

/** Finds a replica set's hazards: blocked writes, write concerns at risk, rollback after a stop, and priority takeover. */
record ReplicaSetSurvey(ReplicaSet set) {
    Survey survey(Map<String, String> unsaved) {
        List<Hazard> hazards = new ArrayList<>();
        set.primary().ifPresent(primary -> hazards.addAll(blocks(primary)));
        takeover().ifPresent(hazards::add);
        staleMajority().ifPresent(hazards::add);
        Map<String, String> withData = new TreeMap<>(unsaved);
        withData.keySet()
                .removeIf(pod -> set.configOf(pod).filter(ConfigMember::arbiter).isPresent());
        return new Survey(withData, hazards, quorum().orElse(null), stall().orElse(null), null);
    }

    private List<Hazard> blocks(Node primary) {
        Node.Writes writes = requireNonNull(primary.writes());
        List<Hazard> blocks = new ArrayList<>();
        int withData = set.count(member -> !member.arbiter());
        if (writes.locked()) {
            blocks.add(HazardCode.BLOCKS_WRITES.of(
                    primary.pod() + " is locked by fsyncLock",
                    "wait for the backup that locked it to finish, or run db.fsyncUnlock()"));
        }
        if (writes.usersBlocked()) {
            blocks.add(HazardCode.BLOCKS_WRITES.of(
                    "setUserWriteBlockMode is on, so MongoDB rejects clients' writes",
                    "turn it off with db.adminCommand({setUserWriteBlockMode: 1, global: false})"));
        }
        if (countedConcern().filter(count -> count > withData).isPresent()) {
            blocks.add(HazardCode.BLOCKS_WRITES.of(
                    "the default write concern, w: " + writes.concern()
                            + ", asks for more members than the replica set has",
                    "lower it with setDefaultRWConcern"));
        }
        return blocks;
    }

    /**
     * Returns a data-loss hazard if stale members could elect a primary after a full stop, before the up-to-date member is back, which would
     * roll back that member's writes. An arbiter votes for any member, so an arbiter and one stale member can be enough.
     */
    private Optional<Hazard> staleMajority() {
        boolean noPrimary = set.count(member -> member.state() == State.PRIMARY) == 0;
        Stream<Node> uncommitted =
                set.nodes().stream().filter(node -> noPrimary && node.state() == State.SECONDARY && node.uncommitted());
        Optional<String> ahead = set.primary().or(uncommitted::findFirst).map(Node::pod);
        List<ConfigMember> lacking = set.voters().stream()
                .filter(member -> member.arbiter()
                        || !member.serves()
                        || !Lag.Unit.SECONDS.of(member.lagSeconds()).caughtUp())
                .toList();
        Optional<ConfigMember> stale =
                lacking.stream().filter(ConfigMember::electable).findFirst();
        if (ahead.isEmpty() || stale.isEmpty() || lacking.size() < set.majority()) {
            return Optional.empty();
        }
        String name = set.nameOf(stale.get());
        return Optional.of(HazardCode.DATA_LOSS.of(
                name + (stale.get().state().serves() ? " lags" : " is not replicating") + ", and at the next start "
                        + Names.list(lacking.stream().map(set::nameOf).toList()) + " could elect it primary before "
                        + ahead.get()
                        + " is back, which would roll back the writes that only " + ahead.get() + " has",
                "wait until dbops describe shows " + name + " healthy"));
    }

    /** Warns if one member's priority is higher than every secondary's, because it will take the primary role back after a switchover. */
    private Optional<Hazard> takeover() {
        double best = set.members().stream()
                .filter(member -> member.state() == State.SECONDARY)
                .mapToDouble(ConfigMember::priority)
                .max()
                .orElse(0);
        return set.members().stream()
                .filter(member -> best > 0 && member.priority() > best)
                .max(Comparator.comparingDouble(ConfigMember::priority))
                .map(member -> HazardCode.PRIMARY_RETURNS.of(
                        set.nameOf(member) + " has the highest priority, " + member.rank()
                                + ", so it will call an election and become primary again about a minute after it has caught up",
                        "to prevent that, give the members the same priority with rs.reconfig()"));
    }

    /** Returns how many of this component's pods must be up to satisfy the write concern, allowing for arbiters and external members. */
    private Optional<Survey.WriteQuorum> quorum() {
        Optional<Integer> counted = countedConcern().filter(count -> count > 1);
        if (counted.isPresent()) {
            int needed = inPods(counted.get(), member -> !member.arbiter());
            return Optional.of(new Survey.WriteQuorum(needed, "the default write concern, w: " + counted.get()));
        }
        if (set.count(ConfigMember::arbiter) == 0 || set.primary().isEmpty()) {
            return Optional.empty();
        }
        String why =
                "its arbiter, which stores no data: writes with w: majority stall, while writes with w: 1 continue";
        return Optional.of(new Survey.WriteQuorum(inPods(writeMajority(), ReplicaSetSurvey::acknowledges), why, true));
    }

    private Optional<String> stall() {
        int acknowledging = set.count(member -> acknowledges(member) && member.serves());
        return concern()
                .filter(concern -> concern.equals("majority") && acknowledging < writeMajority())
                .map(concern -> "the default write concern needs " + writeMajority() + " data-bearing members, and "
                        + acknowledging + " are up");
    }

    private int inPods(int needed, Predicate<ConfigMember> counts) {
        int elsewhere =
                set.count(member -> counts.test(member) && set.podOf(member).isEmpty());
        int idle = set.count(member -> !counts.test(member) && set.podOf(member).isPresent());
        return needed - elsewhere + idle;
    }

    private int writeMajority() {
        return Math.min(set.majority(), set.count(ReplicaSetSurvey::acknowledges));
    }

    private static boolean acknowledges(ConfigMember member) {
        return member.voting() && !member.arbiter();
    }

    private Optional<String> concern() {
        return set.primary().map(Node::writes).map(Node.Writes::concern);
    }

    private Optional<Integer> countedConcern() {
        return concern().filter(concern -> concern.matches("\\d{1,2}")).map(Integer::parseInt);
    }
}
