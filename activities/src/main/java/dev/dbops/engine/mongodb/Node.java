package dev.dbops.engine.mongodb;

import dev.dbops.attempt.Faults;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Presumed;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the server in one pod says of itself.
 *
 * @param host its name in the set's configuration
 * @param countedVotes leaves out a new member, whose vote MongoDB holds back until it has synced
 * @param uncommitted whether it has applied an entry that it does not know a majority to have
 * @param writes from the primary only
 * @param compatibility the feature compatibility version
 */
record Node(
        String pod,
        State state,
        @Nullable String remark,
        @Nullable String host,
        @Nullable Launch launch,
        List<Seat> seats,
        int countedVotes,
        boolean uncommitted,
        long copiedBytes,
        long bytesToCopy,
        @Nullable Writes writes,
        @Nullable String compatibility) {

    /** @param concern the default write concern's w */
    record Writes(boolean writable, boolean locked, boolean usersBlocked, String concern, boolean concernImplicit) {}

    private record Question(Map<String, String> pods) {}

    private record Answer(List<Node> nodes) {}

    static Node unheard(String pod, State state, String why) {
        return new Node(pod, state, "dbops: " + why, null, null, List.of(), 0, false, 0, 0, null, null);
    }

    /** For pods whose template says what they are, so that there is nothing to ask. */
    static List<Node> routers(ComponentState state) {
        return state.pods().stream()
                .map(pod -> unheard(Pods.name(pod), State.ROUTER, "it runs mongos"))
                .toList();
    }

    /** One pod asks for all. It learns how from its own server, so one that has none is passed over. */
    static List<Node> askAll(ComponentState state, Mongosh mongosh) {
        Question question = new Question(Mongosh.addresses(state.running(mongosh.container())));
        List<Node> unheard = new ArrayList<>();
        for (Pod asker : mongosh.askers(state)) {
            try {
                return mongosh.askIn(state, asker, Mongosh.Job.LOOK, question, Answer.class)
                        .nodes();
            } catch (RuntimeException fault) {
                Faults.rethrowIfFatal(fault);
                boolean forGood = fault instanceof Mongosh.NotAsked notAsked
                        && (notAsked.why == Mongosh.NotAsked.Cause.LASTING
                                || (notAsked.why == Mongosh.NotAsked.Cause.NO_SERVER && Presumed.pastStarting(asker)));
                unheard.add(
                        unheard(Pods.name(asker), forGood ? State.UNASKABLE : State.SILENT, Faults.describe(fault)));
            }
        }
        return unheard;
    }

    String words() {
        return Mongosh.harmless(remark);
    }
}
