package dev.dbops.engine.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;

/**
 * One line of etcd's member list.
 *
 * @param name empty until the member has first started
 */
record ListedMember(String id, String name, String peerUrl, boolean learner) {
    static List<ListedMember> list(ComponentState state, Pod pod, Etcdctl etcdctl) {
        List<ListedMember> seats = new ArrayList<>();
        for (JsonNode member : etcdctl.json(state, pod, "member", "list").path("members")) {
            seats.add(new ListedMember(
                    Status.hex(member.path("ID")),
                    member.path("name").asText(),
                    member.at("/peerURLs/0").asText(),
                    member.path("isLearner").asBoolean()));
        }
        return seats;
    }

    boolean belongsTo(String pod) {
        return name.equals(pod) || peerUrl.contains("//" + pod + ".") || peerUrl.contains("//" + pod + ":");
    }

    String title() {
        return (name.isEmpty() ? peerUrl : name) + " (" + id + ")";
    }
}
