package dev.dbops.engine.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One member's response to "endpoint status". IDs are hexadecimal, as etcdctl expects them.
 *
 * @param error why the member did not respond; null if it did
 */
record Status(Pod pod, JsonNode answer, @Nullable String error) {
    private static final Pattern ALARM = Pattern.compile("alarm:(\\w+)");

    static Status ask(ComponentState state, Pod pod, Etcdctl etcdctl) {
        return Probes.attempt(
                () -> new Status(
                        pod, etcdctl.json(state, pod, "endpoint", "status").at("/0/Status"), null),
                why -> new Status(pod, Payloads.json().missingNode(), why));
    }

    static String hex(JsonNode id) {
        return id.bigIntegerValue().toString(16);
    }

    String name() {
        return Pods.name(pod);
    }

    String id() {
        return hex(answer.at("/header/member_id"));
    }

    String leader() {
        return hex(answer.path("leader"));
    }

    boolean isLeader() {
        return answer.has("leader") && leader().equals(id());
    }

    /** Returns etcd's active alarms, such as NOSPACE. Every member reports the alarms of the whole cluster. */
    List<String> alarms() {
        return ALARM.matcher(answer.path("errors").toString())
                .results()
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    String clusterId() {
        return hex(answer.at("/header/cluster_id"));
    }

    long revision() {
        return answer.at("/header/revision").asLong();
    }

    long databaseSize() {
        return answer.path("dbSize").asLong();
    }

    long term() {
        return answer.path("raftTerm").asLong();
    }

    long committed() {
        return answer.path("raftIndex").asLong();
    }

    Optional<Versions.Series> series() {
        return Versions.Series.of(answer.path("version").asText());
    }

    boolean learner() {
        return answer.path("isLearner").asBoolean();
    }

    long applied() {
        return answer.path(answer.has("raftAppliedIndex") ? "raftAppliedIndex" : "raftIndex")
                .asLong();
    }
}
