package dev.dbops.engine.mysql;

import dev.dbops.attempt.Finding;
import dev.dbops.engine.mysql.Server.Grouped;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The group as it was when dbops stopped it, stored in an annotation. Any of these members may have the last transaction,
 * so all of them must be compared, and no other server may bootstrap it.
 *
 * @param members pod names by server UUID; a member that restarts empty has a new UUID
 * @param replicas the number of pods. If there are more now, someone else has run the group since.
 * @param executed the primary's gtid_executed
 * @param founder the UUID of the member that has been told to bootstrap
 */
record LastGroup(
        Map<String, String> members,
        int replicas,
        String executed,
        @Nullable String founder) {
    private static final String BY_HAND = "; bootstrap the group by hand, on the member with the most transactions";

    static Optional<LastGroup> of(Group group) {
        return group.primary().map(primary -> {
            Map<String, String> pods = new HashMap<>();
            for (Status.GroupMember peer : primary.status().groupMembers()) {
                pods.put(
                        peer.uuid(),
                        group.memberWithUuid(peer.uuid()).map(Grouped::pod).orElse(peer.host()));
            }
            return new LastGroup(pods, group.expected().size(), primary.status().executed(), null);
        });
    }

    /** Chooses the member to bootstrap. The choice is stable while no group runs, because nothing is written. */
    Finding<Grouped> chooseBootstrapMember(Group group) {
        Server.Unresponsive unresponsive = group.unresponsive().orElse(null);
        Optional<Grouped> joined =
                group.members().stream().filter(Grouped::inGroup).findFirst();
        Optional<String> absent = members.entrySet().stream()
                .filter(member -> group.memberWithUuid(member.getKey()).isEmpty())
                .map(Map.Entry::getValue)
                .min(Comparator.naturalOrder());
        if (unresponsive != null) {
            return Finding.notYet(
                    unresponsive.pod() + " does not respond (" + unresponsive.why() + "), and may be in a group");
        } else if (joined.isPresent()) {
            return Finding.notYet(joined.get().pod() + " is in a group that has no primary yet");
        } else if (group.expected().size() > replicas) {
            return Finding.notYet("the group had only " + replicas + " pods when dbops stopped it" + BY_HAND);
        } else if (absent.isPresent()) {
            return Finding.notYet(absent.get() + " is not back with its data, and may have the last transactions");
        }
        // Ignore errant transactions, and servers that had left the group: they may have more GTIDs, but not the
        // group's.
        GtidSet had = GtidSet.of(executed);
        List<Grouped> recorded = group.members().stream()
                .filter(member -> members.containsKey(member.uuid()))
                .toList();
        String why = founder == null
                ? "no member has all the group's transactions without errant ones"
                : "the group was bootstrapped once, and has gone down again";
        return recorded.stream()
                .filter(member -> recorded.size() == 1 || errant(member).isEmpty())
                .filter(member -> member.transactions().includes(had))
                .filter(member -> recorded.stream()
                        .allMatch(other -> member.transactions()
                                .includes(other.transactions().without(errant(other)))))
                .filter(member -> founder == null || founder.equals(member.uuid()))
                .min(Comparator.comparingInt(Grouped::release).thenComparing(Grouped::pod))
                .map(Finding::found)
                .orElse(Finding.notYet(why + BY_HAND));
    }

    private GtidSet errant(Grouped member) {
        return member.transactions().from(member.uuid()).without(GtidSet.of(executed));
    }

    LastGroup bootstrappedOn(Grouped member) {
        return new LastGroup(members, replicas, executed, member.uuid());
    }
}
