package dev.dbops.engine.mongodb;

import static java.util.Objects.requireNonNull;

import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the set's configuration in step with the pods, one member and so at most one vote at a time. */
record Membership(ComponentState state, ReplicaSet set, Mongosh mongosh) {

    private static final int MOST_VOTES = 7;
    private static final int MOST_MEMBERS = 50;
    private static final Set<Integer> UNACCEPTABLE_CONFIGURATION = Set.of(93, 103);

    private record Newcomer(String host, int votes, double priority) {}

    private record Change(
            String primary,
            @Nullable Newcomer add,
            @Nullable String remove) {}

    /** @param joinsByItself whether a pod with no data adds itself */
    Optional<String> obstacle(int from, int to, boolean joinsByItself) {
        Node primary = set.primary().orElse(null);
        if (primary == null) {
            return Optional.of("none of its pods is the primary, through which the replica set's members change");
        } else if (set.seats().size() + to - from > MOST_MEMBERS) {
            return Optional.of("a replica set has at most " + MOST_MEMBERS + " members");
        } else if (to > from && !joinsByItself && host(podName(from)).isEmpty()) {
            return Optional.of("the members' hosts do not begin with their pods' names, so a new member's is unknown");
        }
        long arbiters = set.voters().stream().filter(Seat::arbiter).count();
        int votes = set.voters().size();
        boolean concernChanges =
                defaultsToOne(votes, arbiters) != defaultsToOne(Math.min(MOST_VOTES, votes + to - from), arbiters);
        return concernChanges && requireNonNull(primary.writes()).concernImplicit()
                ? Optional.of(
                        "with an arbiter, that would change the default write concern, which MongoDB refuses; first choose one with setDefaultRWConcern")
                : Optional.empty();
    }

    void remove(int index) {
        Node primary = primary();
        set.seatOf(podName(index)).ifPresent(seat -> change(primary, null, seat.host()));
    }

    /** Adds the last pod once it answers, and returns what is still awaited. MongoDB gives it its vote when it has synced. */
    Optional<String> admitNewest(boolean joinsByItself) {
        String pod = podName(set.expected().size() - 1);
        Node primary = primary();
        if (set.seatOf(pod).isPresent()) {
            return Optional.of(pod + " has no vote until its first sync has ended")
                    .filter(why -> primary.countedVotes() < set.voters().size());
        }
        State state = set.node(pod).map(Node::state).orElse(State.SILENT);
        if (state == State.REMOVED || (state == State.STARTUP && !joinsByItself)) {
            boolean votes = set.voters().size() < MOST_VOTES;
            double lowest = set.seats().stream()
                    .filter(Seat::electable)
                    .mapToDouble(Seat::priority)
                    .min()
                    .orElse(1);
            String host = host(pod)
                    .orElseThrow(
                            () -> new PermanentFailure("the host of " + pod + " is unknown; add it with rs.add()"));
            change(primary, new Newcomer(host, votes ? 1 : 0, votes ? lowest : 0), null);
        }
        return Optional.of(pod + " has not joined the replica set yet");
    }

    /** MongoDB's own rule for its default write concern. */
    private static boolean defaultsToOne(int votes, long arbiters) {
        return arbiters > 0 && votes - arbiters <= votes / 2 + 1;
    }

    private void change(Node primary, @Nullable Newcomer add, @Nullable String remove) {
        Pod pod = state.pod(primary.pod()).orElseThrow();
        try {
            mongosh.run(state, Mongosh.Job.RECONFIG, new Change(Mongosh.address(pod), add, remove));
        } catch (Mongosh.Complaint complaint) {
            boolean lostRace = complaint.words.toLowerCase(Locale.ROOT).contains("version");
            throw UNACCEPTABLE_CONFIGURATION.contains(complaint.code) && !lostRace
                    ? new PermanentFailure(String.valueOf(complaint.getMessage()))
                    : complaint;
        }
    }

    private Optional<String> host(String pod) {
        String model = primary().pod();
        return set.seatOf(model)
                .filter(seat -> seat.namedFor(model))
                .map(seat -> pod + seat.host().substring(model.length()));
    }

    private Node primary() {
        return set.primary().orElseThrow(() -> new IllegalStateException("the replica set has no primary"));
    }

    private String podName(int index) {
        return state.layout().member(index);
    }
}
