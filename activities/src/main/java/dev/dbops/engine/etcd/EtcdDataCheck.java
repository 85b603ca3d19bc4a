package dev.dbops.engine.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.kubernetes.Digests;
import dev.dbops.spi.DataCheck;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Detects data loss in etcd by comparing the cluster ID, the revision and the Raft term with earlier values. A cluster that is bootstrapped
 * again from the same flags gets the same ID, and may soon pass the recorded revision, so a hash of the keys is compared too.
 */
record EtcdDataCheck(Etcdctl etcdctl) implements DataCheck {
    /** The hash is cut to this length: long enough to tell two etcd databases apart, but too short to reveal anything about a key. */
    private static final int DIGEST_LENGTH = 6;

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        Status leader = state.primaryPod(seen)
                .map(pod -> Status.ask(state, pod, etcdctl))
                .orElse(null);
        return leader == null || !leader.isLeader()
                ? List.of()
                : List.of(position(leader, digest(state, leader.pod(), leader.revision())));
    }

    /** Reads the keys before the statuses, because that linearizable read makes a new leader apply all committed entries first. */
    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        DataPosition then = recorded.get(0);
        String digest = state.primaryPod(seen)
                .map(pod -> digest(state, pod, number(then, "revision")))
                .orElse("");
        Comparison first = compare(then, statuses(state, seen), digest);
        // Confirm a loss with a second check: a member that is catching up can briefly report an inconsistent status.
        return first instanceof Missing ? compare(then, statuses(state, seen), digest) : first;
    }

    static DataPosition position(Status leader, String digest) {
        Map<String, String> values = Map.of(
                "revision",
                String.valueOf(leader.revision()),
                "index",
                String.valueOf(leader.committed()),
                "term",
                String.valueOf(leader.term()),
                "leader",
                leader.id(),
                "digest",
                digest);
        return new DataPosition(leader.name(), leader.clusterId(), values);
    }

    /** Checks etcd for data loss. {@code digest} is the current hash of the keys at the recorded revision, or "" if they cannot be read. */
    static Comparison compare(DataPosition then, List<Status> members, String digest) {
        List<Status> answering =
                members.stream().filter(member -> member.error() == null).toList();
        Optional<Status> leader = answering.stream()
                .filter(Status::isLeader)
                .filter(member -> answering.stream().noneMatch(other -> other.term() > member.term()))
                .findFirst();
        Optional<String> loss = answering.stream()
                .flatMap(member -> lacking(then, member).stream())
                .findFirst()
                .or(() -> leader.flatMap(member -> bootstrappedAgain(then, member, digest)));
        if (loss.isPresent()) {
            return new Missing(loss.get());
        }
        return leader.isPresent() && leader.get().revision() >= number(then, "revision")
                ? new Intact()
                : new Unknown("etcd has no leader that has applied its Raft log");
    }

    private static Optional<String> lacking(DataPosition then, Status member) {
        long revision = number(then, "revision");
        boolean current = member.applied() >= number(then, "index")
                || (member.isLeader() && member.applied() >= member.committed());
        if (!member.clusterId().equals(then.identity())) {
            return Optional.of(member.name() + " belongs to another etcd cluster, " + member.clusterId() + " and not "
                    + then.identity());
        }
        String why = member.name() + " is at revision " + member.revision() + ", and etcd had reached " + revision;
        return current && member.revision() < revision ? Optional.of(why) : Optional.empty();
    }

    /** Detects that etcd was recreated or rolled back: its Raft term went down, the same term has a different leader, or its keys differ. */
    private static Optional<String> bootstrappedAgain(DataPosition then, Status leader, String digest) {
        String recorded = then.values().getOrDefault("digest", "");
        long term = number(then, "term");
        boolean other = leader.term() < term
                || (leader.term() == term && !leader.id().equals(then.values().get("leader")))
                || (!digest.isEmpty() && !recorded.isEmpty() && !digest.equals(recorded));
        String why = "etcd was bootstrapped again or rolled back: the history of " + leader.name() + " up to revision "
                + number(then, "revision") + " differs from what " + then.member() + " had";
        return other ? Optional.of(why) : Optional.empty();
    }

    /** Returns a hash of the key count and the first key at a revision, or "" if that revision is compacted or cannot be read. */
    private String digest(ComponentState state, Pod pod, long revision) {
        String[] get = {"get", "", "--from-key", "--keys-only", "--limit=1", "--rev=" + revision};
        JsonNode range = Probes.ifResponds(() -> etcdctl.json(state, pod, get)).orElse(null);
        if (range == null) {
            return "";
        }
        JsonNode first = range.at("/kvs/0");
        String summary = range.path("count").asLong() + " " + first.path("key").asText() + " "
                + first.path("mod_revision").asLong();
        return Digests.sha256(summary).substring(0, DIGEST_LENGTH);
    }

    private List<Status> statuses(ComponentState state, Component seen) {
        return Parallel.map(state.answering(seen), pod -> Status.ask(state, pod, etcdctl));
    }

    private static long number(DataPosition position, String name) {
        return Long.parseLong(position.values().getOrDefault(name, "0"));
    }
}
