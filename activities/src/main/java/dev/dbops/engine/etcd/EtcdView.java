package dev.dbops.engine.etcd;

import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Versions;
import dev.dbops.spi.MemberState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes one reading of the members' answers.
 *
 * @param seats the leader's member list; empty without a leader
 * @param expected the pods that the component should have
 */
record EtcdView(List<Status> members, List<ListedMember> seats, List<String> expected) {

    Optional<Status> leader() {
        return members.stream().filter(Status::leads).findFirst();
    }

    Map<String, MemberState> reports() {
        Map<String, MemberState> reports = new HashMap<>();
        members.forEach(member -> reports.put(
                member.name(),
                member.alarms().isEmpty() ? report(member) : report(member).whateverItsProbeSays()));
        return reports;
    }

    /** Quorum is counted in pods, which is right only while every vote is one of them. */
    List<String> doubts() {
        return strangers().stream()
                .filter(seat -> !seat.learner())
                .map(seat -> "etcd counts " + seat.title() + " towards its quorum, but that is none of these pods;"
                        + " if it is gone for good, run etcdctl member remove " + seat.id())
                .toList();
    }

    /** The cluster's version is that of its oldest member, and rises for good once the last has been upgraded. */
    Optional<Versions> opens() {
        List<Versions.Series> running = members.stream()
                .flatMap(member -> member.series().stream())
                .sorted()
                .toList();
        return running.stream()
                .findFirst()
                .map(oldest -> new Versions(
                        oldest,
                        new Versions.Series(oldest.major(), oldest.minor() + 1),
                        "etcd moves up one minor version at a time, and never down",
                        running.get(running.size() - 1)));
    }

    List<ListedMember> strangers() {
        return seats.stream()
                .filter(seat -> expected.stream().noneMatch(pod -> seatOf(pod).equals(Optional.of(seat))))
                .toList();
    }

    Optional<ListedMember> seatOf(String pod) {
        return members.stream()
                .filter(member -> member.name().equals(pod))
                .flatMap(member -> seats.stream().filter(seat -> seat.id().equals(member.id())))
                .findFirst()
                .or(() -> seats.stream().filter(seat -> seat.belongsTo(pod)).findFirst());
    }

    private MemberState report(Status member) {
        if (member.silence() != null) {
            return MemberState.silent("does not answer: " + member.silence());
        } else if (member.leads()) {
            return MemberState.healthy(Role.PRIMARY);
        }
        Optional<Status> leader = leader().filter(each -> each.id().equals(member.leader()));
        if (leader.isEmpty()) {
            return MemberState.ailing(Role.REPLICA, "follows no leader among these pods");
        } else if (member.learner()) {
            return MemberState.ailing(Role.REPLICA, "is a learner, with no vote")
                    .ineligibleBecause("is a learner");
        }
        return MemberState.following(Lag.Unit.ENTRIES.of(leader.get().applied() - member.applied()));
    }
}
