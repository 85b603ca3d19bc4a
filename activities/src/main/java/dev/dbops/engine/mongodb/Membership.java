package dev.dbops.engine.mongodb;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the replica set's configuration in sync with the pods. Each reconfig changes one member, and so at most one vote. */
record Membership(ComponentState state, ReplicaSet set, Mongosh mongosh) {

    private static final int MOST_VOTES = 7;
    private static final int MOST_MEMBERS = 50;
    private static final Set<Integer> UNACCEPTABLE_CONFIGURATION = Set.of(93, 103);

    private record Newcomer(String host, int votes, double priority) {}

    private record Change(
            String primary,
            @Nullable Newcomer add,
            @Nullable String remove) {}

    /** Returns the reason that the replica set cannot be scaled, if any. {@code joinsByItself} means that a new pod runs rs.add() itself. */
    Optional<Obstacle> obstacle(int from, int to, boolean joinsByItself) {
        Node primary = set.primary().orElse(null);
        if (primary == null) {
            return Obstacle.of("none of its pods is the primary, which is needed to reconfigure the replica set");
        } else if (set.members().size() + to - from > MOST_MEMBERS) {
            return Obstacle.of("a replica set has at most " + MOST_MEMBERS + " members");
        } else if (to > from && !joinsByItself && host(podName(from)).isEmpty()) {
            return Obstacle.of(
                    "the hostnames in rs.conf() do not start with the pod names, so dbops cannot work out the hostname of a new member");
        }
        long arbiters = set.voters().stream().filter(ConfigMember::arbiter).count();
        int votes = set.voters().size();
        boolean concernChanges =
                defaultsToOne(votes, arbiters) != defaultsToOne(Math.min(MOST_VOTES, votes + to - from), arbiters);
        return concernChanges && requireNonNull(primary.writes()).concernImplicit()
                ? Obstacle.of(
                        "the replica set has an arbiter, so this member count would change the implicit default write concern, which MongoDB refuses; first set an explicit default with setDefaultRWConcern")
                : Optional.empty();
    }

    void remove(int index) {
        Node primary = primary();
        set.configOf(podName(index)).ifPresent(member -> change(primary, null, member.host()));
    }

    /** Adds the newest pod to the replica set once it responds. Returns empty when its initial sync is done and its vote counts. */
    Optional<Pending> admitNewest(boolean joinsByItself) {
        String pod = podName(set.expected().size() - 1);
        Node primary = primary();
        if (set.configOf(pod).isPresent()) {
            boolean syncing = primary.countedVotes() < set.voters().size();
            return syncing ? Pending.of(pod + " has no vote until its initial sync has finished") : Optional.empty();
        }
        State state = set.node(pod).map(Node::state).orElse(State.SILENT);
        if (state == State.REMOVED || (state == State.STARTUP && !joinsByItself)) {
            boolean votes = set.voters().size() < MOST_VOTES;
            double lowest = set.members().stream()
                    .filter(ConfigMember::electable)
                    .mapToDouble(ConfigMember::priority)
                    .min()
                    .orElse(1);
            String host = host(pod)
                    .orElseThrow(() -> new PermanentFailure("dbops cannot work out the hostname of " + pod
                            + " for the replica set; add that member yourself with rs.add()"));
            change(primary, new Newcomer(host, votes ? 1 : 0, votes ? lowest : 0), null);
        }
        return Pending.of(pod + " has not joined the replica set yet");
    }

    /** Whether MongoDB's implicit default write concern is w: 1, rather than majority, with these numbers of votes and arbiters. */
    private static boolean defaultsToOne(int votes, long arbiters) {
        return arbiters > 0 && votes - arbiters <= votes / 2 + 1;
    }

    private void change(Node primary, @Nullable Newcomer add, @Nullable String remove) {
        Pod pod = state.pod(primary.pod()).orElseThrow();
        try {
            mongosh.run(state, Mongosh.Job.RECONFIG, new Change(Mongosh.address(pod), add, remove));
        } catch (Mongosh.CommandFailure failure) {
            boolean lostRace = failure.words.toLowerCase(Locale.ROOT).contains("version");
            throw UNACCEPTABLE_CONFIGURATION.contains(failure.code) && !lostRace
                    ? new PermanentFailure(String.valueOf(failure.getMessage()))
                    : failure;
        }
    }

    private Optional<String> host(String pod) {
        String model = primary().pod();
        return set.configOf(model)
                .filter(member -> member.namedFor(model))
                .map(member -> pod + member.host().substring(model.length()));
    }

    private Node primary() {
        return set.primary().orElseThrow(() -> new IllegalStateException("the replica set has no primary"));
    }

    private String podName(int index) {
        return state.layout().member(index);
    }
}
