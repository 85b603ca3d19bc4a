package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.toMap;

import dev.dbops.attempt.Finding;
import dev.dbops.engine.mysql.Server.Grouped;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The group as it was when dbops stopped it. Any of its members may have the last transaction, so all must be compared. No other founds it.
 *
 * @param members their pods, by their servers' UUIDs, which a member that comes back empty has lost
 * @param replicas how many pods there were. With more, someone else has run the group since.
 * @param executed what the primary had by then
 * @param founder the UUID of the one that has been told to bootstrap
 */
record LastGroup(
        Map<String, String> members,
        int replicas,
        String executed,
        @Nullable String founder) {
    private static final String BY_HAND = "; bootstrap the group by hand, on the member with the most transactions";

    static Optional<LastGroup> of(Group group) {
        return group.primary()
                .map(primary -> new LastGroup(
                        primary.status().seats().stream()
                                .collect(toMap(
                                        Status.Seat::uuid,
                                        seat -> group.members().stream()
                                                .filter(member ->
                                                        member.status().uuid().equals(seat.uuid()))
                                                .map(Grouped::pod)
                                                .findFirst()
                                                .orElse(seat.host()))),
                        group.expected().size(),
                        primary.status().executed(),
                        null));
    }

    /** The same answer for as long as no group runs, since nothing is written meanwhile. */
    Finding<Grouped> chooseFounder(Group group) {
        Optional<String> unsure = group.silent()
                .map(silent -> silent.pod() + " does not answer (" + silent.why() + "), and may be in a group")
                .or(() -> group.members().stream()
                        .filter(member -> member.status().inGroup())
                        .findFirst()
                        .map(member -> member.pod() + " is in a group that has no primary yet"))
                .or(() -> Optional.of("the group had " + replicas + " pods when dbops stopped it" + BY_HAND)
                        .filter(why -> group.expected().size() > replicas))
                .or(() -> members.entrySet().stream()
                        .filter(member -> group.members().stream()
                                .noneMatch(each -> each.status().uuid().equals(member.getKey())))
                        .map(member ->
                                member.getValue() + " is not back with its data, and may have the last transactions")
                        .sorted()
                        .findFirst());
        if (unsure.isPresent()) {
            return Finding.notYet(unsure.get());
        }
        // One that had left the group may have more, but not the group's. So may one that has been written to since.
        Transactions had = Transactions.of(executed);
        List<Grouped> recorded = group.members().stream()
                .filter(member -> members.containsKey(member.status().uuid()))
                .toList();
        return recorded.stream()
                .filter(member -> recorded.size() == 1 || writtenOutside(member).isEmpty())
                .filter(member -> member.status().transactions().includes(had))
                .filter(member -> recorded.stream()
                        .allMatch(other -> member.status()
                                .transactions()
                                .includes(other.status().transactions().without(writtenOutside(other)))))
                .filter(member ->
                        founder == null || founder.equals(member.status().uuid()))
                .min(Comparator.<Grouped>comparingInt(member -> member.status().release())
                        .thenComparing(Grouped::pod))
                .map(Finding::found)
                .orElse(Finding.notYet((founder == null
                                ? "no member has all the group's transactions, and only those"
                                : "the group was bootstrapped once, and has gone down again")
                        + BY_HAND));
    }

    private Transactions writtenOutside(Grouped member) {
        return member.status().transactions().from(member.status().uuid()).without(Transactions.of(executed));
    }

    LastGroup foundedBy(Grouped member) {
        return new LastGroup(members, replicas, executed, member.status().uuid());
    }
}
