package dev.dbops.engine.mongodb;

import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The primary steps down with all its writes on a majority, those acknowledged with w: 1 too. */
record StepDown(ComponentState state, ReplicaSet set, Mongosh mongosh) {

    /**
     * No answer; a login that has just changed; an election, another step-down or a shutdown under way. Any other error is the
     * refusal of a primary that stays one, as when no majority catches up or a lock is held.
     */
    private static final Set<Integer> MAY_PASS =
            Set.of(0, 6, 7, 18, 89, 91, 95, 117, 189, 9001, 10107, 11600, 11602, 13435, 13436);

    /** @param outranks whether the primary would take its role straight back, and so stays out of elections for a minute */
    private record Request(String primary, @Nullable String candidate, List<String> rivals, boolean outranks) {}

    void inFavourOf(Pod primary, Pod candidate) {
        Seat from = seat(primary);
        Seat to = seat(candidate);
        try {
            mongosh.run(
                    state,
                    Mongosh.Job.STEP_DOWN,
                    new Request(
                            Mongosh.address(primary),
                            Mongosh.address(candidate),
                            rivalsOf(List.of(from, to)),
                            from.priority() > to.priority()));
        } catch (Mongosh.Complaint complaint) {
            throw MAY_PASS.contains(complaint.code)
                    ? complaint
                    : new PermanentFailure(complaint.getMessage() + ". " + Pods.name(primary) + " is still primary");
        }
    }

    /** Leaves the set with no primary for a minute, so that no member stops with writes that the others lack. */
    void forGood(Pod primary) {
        List<String> rivals = rivalsOf(List.of(seat(primary)));
        boolean allStop = set.seats().stream()
                .noneMatch(seat -> seat.electable() && set.podOf(seat).isEmpty());
        if (!rivals.isEmpty() && allStop) {
            mongosh.run(state, Mongosh.Job.STEP_DOWN, new Request(Mongosh.address(primary), null, rivals, false));
        }
    }

    private List<String> rivalsOf(List<Seat> parties) {
        return set.seats().stream()
                .filter(seat -> seat.electable() && seat.state() == State.SECONDARY && !parties.contains(seat))
                .filter(seat -> set.podOf(seat)
                        .map(pod -> set.node(pod).isPresent())
                        .orElse(true)) // not one that has just gone
                .map(seat -> set.podOf(seat)
                        .flatMap(state::pod)
                        .map(Mongosh::address)
                        .orElse(seat.host()))
                .toList();
    }

    private Seat seat(Pod pod) {
        return set.seatOf(Pods.name(pod))
                .orElseThrow(() -> new IllegalStateException(Pods.name(pod) + " has left the replica set"));
    }
}
