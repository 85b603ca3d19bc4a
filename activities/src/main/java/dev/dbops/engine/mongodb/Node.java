package dev.dbops.engine.mongodb;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.dbops.attempt.Faults;
import dev.dbops.engine.Presumed;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.Site;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the server in one pod says of itself.
 *
 * @param host its name in the set's configuration
 * @param countedVotes leaves out a new member, whose vote MongoDB holds back until it has synced
 * @param writes from the primary only, as is the feature {@code compatibility} version
 */
record Node(
        String pod,
        State state,
        @Nullable String remark,
        @Nullable String host,
        @Nullable String directory,
        List<Seat> seats,
        int countedVotes,
        long copiedBytes,
        long bytesToCopy,
        @Nullable Writes writes,
        @Nullable String compatibility) {

    /** @param concern the default write concern's w */
    record Writes(boolean writable, boolean locked, boolean usersBlocked, String concern, boolean concernImplicit) {}

    private record Question(Map<String, String> pods) {}

    private record Answer(List<Node> nodes) {}

    static Node unheard(String pod, State state, String why) {
        return new Node(pod, state, why, null, null, List.of(), 0, 0, 0, null, null);
    }

    /** One pod asks for all. It learns how from its own server, so one that has none is passed over. */
    static List<Node> askAll(Site site, Mongosh mongosh) {
        List<Pod> running = site.running(mongosh.container());
        Question question = new Question(running.stream()
                .filter(pod -> Mongosh.address(pod) != null)
                .collect(toMap(Pods::name, Mongosh::address)));
        List<Node> unheard = new ArrayList<>();
        for (Pod asker : running.stream()
                .sorted(Comparator.comparing(Pods::ready)
                        .thenComparing(Pods::name)
                        .reversed())
                .toList()) {
            try {
                return mongosh.ask(site, asker, Mongosh.Job.LOOK, question, Answer.class)
                        .nodes();
            } catch (RuntimeException fault) {
                Faults.rethrowUnlessAnswer(fault);
                boolean forGood = fault instanceof Mongosh.Missing
                        || (fault instanceof Mongosh.NoServer && Presumed.pastStarting(asker));
                unheard.add(
                        unheard(Pods.name(asker), forGood ? State.UNASKABLE : State.SILENT, Faults.describe(fault)));
            }
        }
        return unheard;
    }

    String words() {
        return Redactor.line(requireNonNullElse(remark, ""));
    }
}
