package dev.dbops.engine.mongodb;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.dbops.attempt.Faults;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.RoleBlind;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The replica set status that the mongod in one pod reports.
 *
 * @param host the member's host in the replica set's configuration
 * @param countedVotes the number of votes, excluding a new member's, which MongoDB does not count until its initial sync is done
 * @param uncommitted whether the member has applied an oplog entry that is not yet majority-committed
 * @param writes whether and how writes are accepted; null unless this is the primary or a standalone server
 * @param compatibility the feature compatibility version
 * @param version the version of a standalone server
 */
record Node(
        String pod,
        State state,
        @Nullable String remark,
        @Nullable String host,
        @JsonAlias("launch") @Nullable StartupOptions options,
        @JsonAlias("seats") List<ConfigMember> members,
        int countedVotes,
        boolean uncommitted,
        long copiedBytes,
        long bytesToCopy,
        @Nullable Writes writes,
        @Nullable String compatibility,
        @Nullable String version) {

    /** Whether the primary accepts writes. {@code concern} is the "w" value of the default write concern. */
    record Writes(boolean writable, boolean locked, boolean usersBlocked, String concern, boolean concernImplicit) {}

    private record Question(Map<String, String> pods) {}

    private record Answer(List<Node> nodes) {}

    static Node unqueried(String pod, State state, String why) {
        return new Node(pod, state, "dbops: " + why, null, null, List.of(), 0, false, 0, 0, null, null, null);
    }

    /** Returns a ROUTER status for each pod of a mongos workload, without querying the pods. */
    static List<Node> routers(ComponentState state) {
        return state.pods().stream()
                .map(pod -> unqueried(Pods.name(pod), State.ROUTER, "it runs mongos"))
                .toList();
    }

    /** Queries all members with one mongosh. Its pod must have a running mongod, from which the script takes the port and the credentials. */
    static List<Node> askAll(ComponentState state, Mongosh mongosh) {
        Question question = new Question(Mongosh.addresses(state.running(mongosh.container())));
        List<Node> unqueried = new ArrayList<>();
        for (Pod target : mongosh.execTargets(state)) {
            try {
                return mongosh.askIn(state, target, Mongosh.Job.LOOK, question, Answer.class)
                        .nodes();
            } catch (RuntimeException fault) {
                Faults.rethrowIfFatal(fault);
                boolean permanent = fault instanceof Mongosh.NotSent notSent
                        && (notSent.why == Mongosh.NotSent.Cause.PERMANENT
                                || (notSent.why == Mongosh.NotSent.Cause.NO_SERVER && RoleBlind.pastStartup(target)));
                unqueried.add(unqueried(
                        Pods.name(target), permanent ? State.UNASKABLE : State.SILENT, Faults.describe(fault)));
            }
        }
        return unqueried;
    }

    String words() {
        return Mongosh.redact(remark);
    }
}
