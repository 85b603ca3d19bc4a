package dev.dbops.engine.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.spi.MemberState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The status of all the etcd members at one moment.
 *
 * @param memberList the leader's member list; empty if there is no leader
 * @param expected the pods that the component should have
 */
record EtcdView(List<Status> members, List<ListedMember> memberList, List<String> expected) {

    Optional<Status> leader() {
        return members.stream().filter(Status::isLeader).findFirst();
    }

    Map<String, MemberState> reports() {
        Map<String, MemberState> reports = new HashMap<>();
        members.forEach(member -> reports.put(
                member.name(),
                member.alarms().isEmpty() ? report(member) : report(member).ignoringReadinessProbe()));
        return reports;
    }

    /** Reports voting etcd members that are not among these pods, because dbops calculates the quorum by counting pods. */
    List<String> doubts() {
        return memberList.stream()
                .filter(listed -> !listed.learner()
                        && expected.stream().noneMatch(pod -> findListed(pod).equals(Optional.of(listed))))
                .map(listed ->
                        "etcd counts " + listed.title() + " towards its quorum, but that is not one of these pods;"
                                + " if it is permanently gone, run etcdctl member remove " + listed.id())
                .toList();
    }

    /** Returns the etcd versions that can open the data: the oldest member's minor version, and the next. etcd cannot be downgraded. */
    Optional<Versions> opens() {
        List<Versions.Series> running = members.stream()
                .flatMap(member -> member.series().stream())
                .sorted()
                .toList();
        if (running.isEmpty()) {
            return Optional.empty();
        }
        Versions.Series oldest = running.get(0);
        Versions.Series next = new Versions.Series(oldest.major(), oldest.minor() + 1);
        String rule = "etcd upgrades one minor version at a time, and cannot be downgraded";
        return Optional.of(new Versions(oldest, next, rule, running.get(running.size() - 1)));
    }

    Optional<ListedMember> findListed(String pod) {
        Stream<ListedMember> byId = members.stream()
                .filter(member -> member.name().equals(pod))
                .flatMap(member -> memberList.stream().filter(row -> row.id().equals(member.id())));
        Stream<ListedMember> byName = memberList.stream().filter(row -> row.belongsTo(pod));
        return Stream.concat(byId, byName).findFirst();
    }

    private MemberState report(Status member) {
        if (member.error() != null) {
            return MemberState.unresponsive("does not respond: " + member.error());
        } else if (member.isLeader()) {
            return MemberState.healthy(Role.PRIMARY);
        }
        Optional<Status> leader = leader().filter(each -> each.id().equals(member.leader()));
        if (leader.isEmpty()) {
            return MemberState.unhealthy(Role.REPLICA, "is not following a leader among these pods");
        } else if (member.learner()) {
            return MemberState.unhealthy(Role.REPLICA, "is a learner, with no vote")
                    .ineligibleBecause("is a learner");
        }
        return MemberState.following(Lag.Unit.ENTRIES.of(leader.get().applied() - member.applied()));
    }

    /**
     * One line of etcd's member list.
     *
     * @param name empty until the member has first started
     */
    record ListedMember(String id, String name, String peerUrl, boolean learner) {
        static List<ListedMember> list(ComponentState state, Pod pod, Etcdctl etcdctl) {
            List<ListedMember> memberList = new ArrayList<>();
            for (JsonNode member : etcdctl.json(state, pod, "member", "list").path("members")) {
                memberList.add(new ListedMember(
                        Status.hex(member.path("ID")),
                        member.path("name").asText(),
                        member.at("/peerURLs/0").asText(),
                        member.path("isLearner").asBoolean()));
            }
            return memberList;
        }

        boolean belongsTo(String pod) {
            return name.equals(pod) || peerUrl.contains("//" + pod + ".") || peerUrl.contains("//" + pod + ":");
        }

        String title() {
            return (name.isEmpty() ? peerUrl : name) + " (" + id + ")";
        }
    }
}
