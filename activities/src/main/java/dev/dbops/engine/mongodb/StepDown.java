package dev.dbops.engine.mongodb;

import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Steps the primary down once a majority has all its writes, including those acknowledged with w: 1. */
record StepDown(ComponentState state, ReplicaSet set, Mongosh mongosh) {

    /**
     * The MongoDB error codes that are worth a retry: no response, a password that has just changed, or an election, step-down or shutdown
     * in progress. Any other code means that the primary refused to step down, for example because no majority caught up.
     */
    private static final Set<Integer> TRANSIENT_ERRORS =
            Set.of(0, 6, 7, 18, 89, 91, 95, 117, 189, 9001, 10107, 11600, 11602, 13435, 13436);

    /** The input of stepdown.js. {@code outranks} means that the old primary has a higher priority, so it must stay out of elections for a minute. */
    private record Request(String primary, @Nullable String candidate, List<String> rivals, boolean outranks) {}

    void inFavourOf(Pod primary, Pod candidate) {
        ConfigMember from = configOf(primary);
        ConfigMember to = configOf(candidate);
        List<String> rivals = rivalsOf(List.of(from, to));
        boolean outranks = from.priority() > to.priority();
        Request request = new Request(Mongosh.address(primary), Mongosh.address(candidate), rivals, outranks);
        try {
            mongosh.run(state, Mongosh.Job.STEP_DOWN, request);
        } catch (Mongosh.CommandFailure failure) {
            throw TRANSIENT_ERRORS.contains(failure.code)
                    ? failure
                    : new PermanentFailure(failure.getMessage() + ". " + Pods.name(primary) + " is still primary");
        }
    }

    /** Leaves the replica set with no primary for a minute before a full stop, so that no member stops with writes that the others lack. */
    void beforeStop(Pod primary) {
        List<String> rivals = rivalsOf(List.of(configOf(primary)));
        boolean allStop =
                set.count(member -> member.electable() && set.podOf(member).isEmpty()) == 0;
        if (!rivals.isEmpty() && allStop) {
            mongosh.run(state, Mongosh.Job.STEP_DOWN, new Request(Mongosh.address(primary), null, rivals, false));
        }
    }

    private List<String> rivalsOf(List<ConfigMember> parties) {
        List<String> rivals = new ArrayList<>();
        for (ConfigMember member : set.members()) {
            Optional<String> pod = set.podOf(member);
            boolean justDeleted = pod.isPresent() && set.node(pod.get()).isEmpty();
            if (member.electable() && member.state() == State.SECONDARY && !parties.contains(member) && !justDeleted) {
                rivals.add(pod.flatMap(state::pod).map(Mongosh::address).orElse(member.host()));
            }
        }
        return rivals;
    }

    private ConfigMember configOf(Pod pod) {
        return set.configOf(Pods.name(pod))
                .orElseThrow(() -> new IllegalStateException(Pods.name(pod) + " has left the replica set"));
    }
}
